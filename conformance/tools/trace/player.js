"use strict";
const player = document.getElementById("player");
const { parents, frames } = JSON.parse(document.getElementById("figure").textContent);
const [stage, slider, play] = ["svg", "input", "#play"].map((name) => player.querySelector(name));
const view = { yaw: 0.5, pitch: 0 };
let timer = null;

function bones(points) {
  const onScreen = (point) => {
    const [x, y, z] = points.slice(3 * point, 3 * point + 3);
    const across = x * Math.cos(view.yaw) + z * Math.sin(view.yaw);
    const depth = z * Math.cos(view.yaw) - x * Math.sin(view.yaw);
    const down = depth * Math.sin(view.pitch) - y * Math.cos(view.pitch);
    return `${Math.round(across)} ${Math.round(down)}`;
  };
  return parents.map((parent, point) => `M${onScreen(parent < 0 ? point : parent)}L${onScreen(point)}`).join("");
}

function draw() {
  const frame = frames[slider.valueAsNumber];
  const yours = frame.yours === "same" ? frame.reference : frame.yours;
  player.querySelector("#reference").setAttribute("d", bones(frame.reference));
  player.querySelector("#yours").setAttribute("d", yours ? bones(yours) : "");
  player.querySelector("output").textContent =
    `${frame.seconds.toFixed(2)} s, tick ${frame.tick}, packet ${frame.packet}`;
}

function pause() {
  clearTimeout(timer);
  timer = null;
  play.textContent = "Play";
}

function playFrom(index) {
  slider.value = index;
  draw();
  if (index + 1 === frames.length) return pause();
  play.textContent = "Pause";
  const seconds = Math.min(frames[index + 1].seconds - frames[index].seconds, 1);
  timer = setTimeout(playFrom, 1000 * seconds, index + 1);
}

function show(index) {
  pause();
  slider.value = index;
  draw();
}

for (const mark of player.querySelectorAll("#marks button")) {
  mark.onclick = () => show(mark.dataset.frame);
  const tick = player.querySelector("#ticks").appendChild(document.createElement("span"));
  tick.className = mark.className;
  tick.title = mark.textContent;
  tick.style.left = `${(100 * mark.dataset.frame) / Math.max(frames.length - 1, 1)}%`;
  tick.onclick = mark.onclick;
}
slider.oninput = () => show(slider.value);
play.onclick = () =>
  timer === null ? playFrom(slider.value === slider.max ? 0 : slider.valueAsNumber) : pause();
stage.onpointermove = (event) => {
  if (event.buttons === 0) return;
  view.yaw += event.movementX / 100;
  view.pitch += event.movementY / 100;
  draw();
};
draw();
