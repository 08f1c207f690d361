"""Uses the fuzzers as people's CI jobs do.

usage: workflows.py PREFIX [TEST...]

PREFIX is where posewire is installed. The tests are the classes Linked, Adapter, Options, Blind,
Rust, Afl and ClusterFuzzLite; the last three need cargo, afl++, and zip.
"""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path
from typing import Mapping

from downstream import CLANG, KITS, ROOT, Words, build, build_codecs, fresh
from planted_bugs import BUGS, PYTHON_BUG, Bug, plant

PREFIX = Path(sys.argv[1]).resolve()
INSTALLED = [f"-DCMAKE_PREFIX_PATH={PREFIX}"]
scratch = tempfile.TemporaryDirectory()
WORK = Path(scratch.name)
WRONG_ANSWER = next(bug for bug in BUGS if bug.name == "no_truncation_check")
TABLE_FOR = "static inline precision_table table_for(posewire_widths widths) {"
MISUSES = [
    Bug("keeps_a_buffer", "delta", "table.h", TABLE_FOR,
        TABLE_FOR + "static const volatile int32_t* kept; if (kept) (void)*kept;"
        "if (widths.count) kept = widths.values;", "heap-use-after-free"),
    Bug("frees_a_buffer", "delta", "table.h", TABLE_FOR,
        "#include <stdlib.h>\n" + TABLE_FOR + "if (widths.count == 24) {"
        "free((void*)widths.values); widths.count = 0; }", "freed by thread")]
BUDGET_600 = Bug("budget_600", "sender", "sender.c", "BUDGET_BITS = 9600", "BUDGET_BITS = 4800", "")
POSEWIRE, FUZZ = PREFIX / "bin/posewire", PREFIX / "bin/posewire-fuzz"
UNTIL_FOUND = "-runs=100000"  # so many that no seed is unlucky
WARNING = "there is no coverage instrumentation in"


def run(command: Words, folder: Path,
        environment: Mapping[str, str] = {}) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          text=True, errors="replace", env={**os.environ, **environment})


def last(figure: str, log: str) -> int:
    return int(re.findall(rf"\b{figure}: (\d+)", log)[-1])


def again(log: str) -> Words:
    return ["bash", "-c", re.findall(r"^  again: +(.*)$", log, re.MULTILINE)[0]]


def processes_in(folder: Path) -> list[Path]:
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if (process / "cwd").readlink() == folder:
                found.append(process)
        except OSError:
            continue
    return found


def project(name: str, body: str) -> Path:
    folder = fresh(WORK / name)
    (folder / "CMakeLists.txt").write_text(
        f"cmake_minimum_required(VERSION 3.22)\nproject({name} C CXX)\n{body}\n")
    return folder


class InAFolder(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = fresh(WORK / self.id())

    def tearDown(self) -> None:
        self.assertEqual(processes_in(self.folder), [])

    def expect(self, status: int, command: Words, text: str = "") -> str:
        result = run(command, self.folder)
        self.assertEqual(result.returncode, status, result.stdout[-3000:])
        self.assertIn(text, result.stdout)
        return result.stdout


class Flags(InAFolder):
    """libFuzzer's flags. Each command is a program, its own flags, and what follows libFuzzer's."""

    right: tuple[Words, Words]
    wrong: tuple[Words, Words]
    report: str
    harmless_tail = b""

    def setUp(self) -> None:
        super().setUp()
        self.fuzz("--write-seeds=corpus")
        self.seeds = self.inputs()

    def inputs(self, corpus: str = "corpus") -> set[bytes]:
        return {path.read_bytes() for path in (self.folder / corpus).iterdir()}

    def fuzz(self, *flags: str, wrong: bool = False, status: int = 0) -> str:
        before, after = self.wrong if wrong else self.right
        return self.expect(status, [*before, *flags, *after])

    def test_no_runs_replays_the_corpus(self) -> None:
        log = self.fuzz("-runs=0", "corpus")
        self.assertEqual(last("files", log), len(self.seeds))
        self.assertEqual(self.inputs(), self.seeds)
        self.assertNotIn(WARNING, log)
        self.fuzz("-runs=0", "missing", status=2)

    def test_a_finding_under_jobs_is_kept_as_a_regression_test(self) -> None:
        self.fuzz("-jobs=1", "-runs=0", "missing", status=2)
        self.assertIn(self.report, self.fuzz("-jobs=1", "-runs=0", "corpus", wrong=True, status=77))
        finding, = self.folder.glob("finding-*.jsonl")
        finding.rename(fresh(self.folder / "kept") / "bug.jsonl")
        self.assertIn(self.report, self.fuzz("-runs=0", "kept", wrong=True, status=77))
        self.assertIn("bug.jsonl passes", self.fuzz("kept/bug.jsonl"))
        self.assertIn("not offered", self.fuzz("--role", "encoder", "-runs=0", "kept", status=2))

    def test_merge_keeps_the_coverage(self) -> None:
        fresh(self.folder / "smaller")
        self.fuzz("-merge=1", "smaller", "corpus")
        self.assertLess(self.inputs("smaller"), self.seeds)
        # The order of the inputs moves an edge or two, in buffers that grow.
        self.assertAlmostEqual(last("cov", self.fuzz("-runs=0", "smaller")),
                               last("cov", self.fuzz("-runs=0", "corpus")), delta=3)

    def test_jobs_and_workers(self) -> None:
        self.fuzz("-jobs=3", "-workers=2", "-runs=300", str(fresh(self.folder / "grown")))
        for job in range(3):
            self.assertIn("Done 300 runs", (self.folder / f"fuzz-{job}.log").read_text())
        self.assertTrue(self.inputs("grown"))

    def test_fork_grows_the_corpus(self) -> None:
        self.fuzz("-fork=1", "-runs=1", str(fresh(self.folder / "grown")))
        self.assertTrue(self.inputs("grown"))

    def test_fork_reports_a_finding(self) -> None:
        self.assertIn(self.report, self.fuzz("-fork=1", "-max_total_time=120", wrong=True,
                                             status=77))

    def test_dictionary(self) -> None:
        word = "".join(f"\\x{byte:02x}" for byte in sorted(self.seeds, key=len)[50][:60])
        (self.folder / "words").write_text(f'"{word}"\n')
        log = self.fuzz("-dict=words", "-runs=1000", "-seed=1", "-len_control=0")
        self.assertIn("ManualDict-", log)

    def test_minimize_crash(self) -> None:
        self.fuzz("-runs=0", "-exact_artifact_path=long", "corpus", wrong=True, status=77)
        findings = list(self.folder.glob("finding-*"))
        with (self.folder / "long").open("ab") as crash:
            crash.write(self.harmless_tail)
        self.fuzz("-minimize_crash=1", "-runs=200", "-seed=1", "-exact_artifact_path=short",
                  "long", wrong=True)
        short, long = ((self.folder / name).stat().st_size for name in ("short", "long"))
        self.assertLess(short, long)
        self.assertIn(self.report, self.fuzz("--as-is", "short", wrong=True, status=77))
        self.assertEqual(list(self.folder.glob("finding-*")), findings)

    def test_signals_leave_nothing_running(self) -> None:
        for number, flags in ((signal.SIGINT, ["-seed=1"]),
                              (signal.SIGINT, ["-jobs=4", "-workers=2"]),
                              (signal.SIGTERM, ["-jobs=4", "-workers=2"]),
                              (signal.SIGTERM, ["-fork=1"])):
            with self.subTest(signal=number.name, flags=flags):
                fresh(self.folder / "grown")
                # Or else libFuzzer deletes each input for which it finds a shorter one.
                command: Words = [*self.right[0], *flags, "-reduce_inputs=0", "grown",
                                  *self.right[1]]
                process = subprocess.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL)
                while not (kept := set(os.listdir(self.folder / "grown"))):
                    self.assertIsNone(process.poll())
                    time.sleep(0.05)
                process.send_signal(number)
                self.assertNotEqual(process.wait(30), 0)
                self.assertEqual(processes_in(self.folder), [])
                self.assertLessEqual(kept, set(os.listdir(self.folder / "grown")))
                self.assertEqual(list(self.folder.glob("finding-*")), [])


class Linked(Flags):
    @classmethod
    def setUpClass(cls) -> None:
        codecs = WORK / "linked"
        shutil.copytree(KITS / "c/example", codecs / "example")
        for bug in [WRONG_ANSWER, BUDGET_600, *MISUSES]:
            plant(bug, KITS / "c/example", codecs)
        (codecs / BUDGET_600.name / "known failures").write_text("a/case ROT-8\n")
        (codecs / BUDGET_600.name / "keywords.cmake").write_text(
            'set(keywords BUDGET 600 ROLE encoder TABLE 10x4,8x4,6x16\n'
            '  KNOWN_FAILURES "${CMAKE_CURRENT_LIST_DIR}/known failures")')
        names = ["example_fuzz_delta", f"{WRONG_ANSWER.name}_fuzz_delta"]
        build_codecs(codecs, WORK / "linked-build", INSTALLED,
                     [*names, *(f"{bug.name}_fuzz_{bug.target}" for bug in [BUDGET_600, *MISUSES])])
        cls.right, cls.wrong = (([WORK / "linked-build" / name], []) for name in names)
        cls.report = WRONG_ANSWER.report

    def test_needs_none_of_the_programs_libraries(self) -> None:
        libraries = run(["ldd", *self.right[0]], self.folder).stdout
        self.assertNotRegex(libraries, "pugixml|libz")
        for path in re.findall(r"lib(?:fmt|simdjson)\S* => (\S+)", libraries):
            self.assertIn(PREFIX, Path(path).parents)

    def test_a_buffer_that_is_kept_or_freed_is_a_finding(self) -> None:
        for bug in MISUSES:
            program = WORK / "linked-build" / f"{bug.name}_fuzz_delta"
            log = self.expect(77, [program, "-runs=0", "corpus"], bug.report)
            self.assertEqual("needs 1 earlier request" in log, bug.name == "keeps_a_buffer", log)
            self.expect(77, again(log), bug.report)

    def test_cmake_keywords_are_built_in(self) -> None:
        command: Words = [WORK / "linked-build/budget_600_fuzz_sender", "-seed=1", "-runs=500",
                          "-len_control=0", "--as-is"]
        self.expect(0, command, "excuse ROT-8")
        self.expect(77, [*command, UNTIL_FOUND, "--budget=1200"], '"widths":[10,10,10,10,8,')

    def test_value_profile_sees_the_comparisons(self) -> None:
        plain, profiled = (last("ft", self.fuzz("-runs=0", f"-use_value_profile={on}", "corpus"))
                           for on in (0, 1))
        self.assertGreater(profiled, 2 * plain)  # those that the filter passes add only a fifth

    def test_merge_that_cannot_start_is_no_success(self) -> None:
        shutil.copy(self.right[0][0], self.folder / "my fuzzer")
        result = run(["./my fuzzer", "-merge=1", fresh(self.folder / "new"), "corpus"], self.folder)
        self.assertEqual(result.returncode, 2, result.stdout)


class Adapter(Flags):
    @classmethod
    def setUpClass(cls) -> None:
        # libFuzzer starts its copies through a shell.
        folder = fresh(WORK / "it's a $folder")
        (folder / "posewire-fuzz").symlink_to(PREFIX / "bin/posewire-fuzz")
        plant(PYTHON_BUG, KITS / "python", folder)
        program: Words = [folder / "posewire-fuzz", "--target=record"]
        cls.right = (program, ["--", PREFIX / "bin/posewire", "serve"])
        adapter = folder / PYTHON_BUG.name / "example_adapter.py"
        cls.wrong = (program, ["--", sys.executable, adapter])
        cls.report = "FAIL REC-5"
        cls.harmless_tail = bytes(50)


del Flags


class Options(InAFolder):
    """What posewire-fuzz shares with `check`, and what its findings mean."""

    def fuzz(self, status: int, flags: str, mutant: str = "", text: str = "") -> str:
        serve: Words = [POSEWIRE, "serve", *mutant.split()]
        return self.expect(status, [FUZZ, "-seed=1", *flags.split(), "--", *serve], text)

    def test_role_and_layout(self) -> None:
        self.fuzz(0, "-runs=500 --target=record --role=encoder", "--mutant count-unclamped")
        self.fuzz(0, "-runs=500 --table uniform:6", "--mutant no-midpoint-at-width-9")
        shutil.copy(ROOT / "conformance/tests/data/traffic/reconnect.registry.txt", self.folder)
        flags = "-runs=2000 --role=decoder --registry=reconnect.registry.txt"
        self.fuzz(0, flags, "--hook mixed_receive")
        self.fuzz(77, f"{flags} {UNTIL_FOUND} --as-is",
                  "--hook mixed_receive --mutant unchanged-is-zero")

    def test_plugin(self) -> None:
        plant(WRONG_ANSWER, KITS / "c/example", self.folder)
        self.expect(0, ["cc", "-shared", "-fPIC", f"-I{PREFIX}/include", "-o", "codec.so",
                        *self.folder.glob("*/*.c"), "-lm"])
        log = self.expect(77, [FUZZ, "-seed=1", "--target=delta", "--plugin", "codec.so"])
        self.expect(77, again(log), WRONG_ANSWER.report)

    def test_a_known_bug_hides_no_other(self) -> None:
        self.expect(1, [POSEWIRE, "check", "--cases=10", "--write-known-failures=known", "--",
                        POSEWIRE, "serve", "--mutant=count-unclamped"])
        flags = "-runs=2000 --target=record --known-failures=known"
        self.fuzz(0, flags, "--mutant count-unclamped")
        self.fuzz(77, f"{flags} {UNTIL_FOUND} --as-is", "--mutant reads-zeros-past-end",
                  "FAIL REC-")
        self.fuzz(0, f"-runs=0 --known-failures={ROOT}/conformance/tests/released/1.1.0/"
                  "known-failures.txt", text="excuse IDN-5,")

    def test_an_input_means_the_same_whatever_is_offered(self) -> None:
        mutant = "--mutant count-unclamped"
        # With its top bit set, an input is put to several operations, and any may fail first.
        for seed in range(1, 50):
            self.fuzz(77, f"-seed={seed} --as-is -exact_artifact_path=input",
                      f"{mutant} --hook receive")
            if (self.folder / "input").read_bytes()[0] < 0x80:
                break
        reports = {re.findall('"op":"[a-z_]*"', self.fuzz(77, "--as-is input", each))[0]
                   for each in (f"{mutant} --hook receive", mutant)}
        self.assertEqual(len(reports), 1, reports)

    def test_a_bystander_is_not_blamed(self) -> None:
        (self.folder / "count-255-and-spare-bytes").write_bytes(b"\x01\x00\xff" + bytes(200))
        flags = "--as-is --target=record count-255-and-spare-bytes"
        self.fuzz(77, flags, "--mutant count-refused", "FAIL REC-5 ")
        self.fuzz(77, flags, "--mutant refuses-trailing-bytes", "FAIL BIT-3 ")
        # Its first finding follows a refusal that it does not need.
        self.fuzz(77, f"--as-is --target=snapshot -len_control=0 {UNTIL_FOUND}",
                  "--mutant unknown-removal-refused", "FAIL RCV-4 ")

    def test_a_finding_that_needs_earlier_requests(self) -> None:
        log = self.fuzz(77, "--target=delta --role=decoder", "--mutant caches-table")
        self.assertIn("needs 1 earlier request", log)
        self.expect(77, again(log), "needs 1 earlier request")

    def test_a_finding_repeats_when_an_earlier_answer_was_wrong_too(self) -> None:
        for seed in range(1, 6):
            log = self.fuzz(77, f"-seed={seed} --target=delta", "--mutant caches-table")
            self.assertEqual(log.count("it does not fail alone"), 1, log)
            self.expect(77, again(log), re.findall(r"^FAIL \S+", log, re.MULTILINE)[0])

    def test_shrinking_stops_at_a_hang(self) -> None:
        (self.folder / "input").write_bytes(b"\x01\x00\xff" + b"\x55" * 200)
        hangs_on_zeros = ("sed -u '/0000000000/!b;w /dev/stderr\nd' 2>>hangs | "
                          '"$0" serve --mutant count-refused')
        self.expect(77, [FUZZ, "--as-is", "--target=record", "--timeout=1", "input", "--",
                         "sh", "-c", hangs_on_zeros, POSEWIRE], "got a refusal")
        self.assertEqual(len((self.folder / "hangs").read_text().splitlines()), 1)

    def test_released_findings_keep_running(self) -> None:
        """Each is in a folder named for its mutant, and is never rewritten."""
        (self.folder / "all").write_text("*\n")
        findings = sorted(ROOT.glob("fuzz/tests/released/*/*/*.jsonl"))
        self.assertTrue(findings)
        for finding in findings:
            with self.subTest(finding=finding):
                flags = f"--level=behaviour --known-failures=all {finding}"
                self.fuzz(77, flags, f"--mutant {finding.parent.name}")
                self.fuzz(0, flags, text="passes")

    def test_cmake_names_the_option_that_is_off(self) -> None:
        folder = project("off", f"""add_subdirectory({ROOT} posewire)
            add_library(codec {KITS}/c/example/plugin.c)
            posewire_add_fuzzers(codec)""")
        self.expect(1, ["cmake", folder, "-DPOSEWIRE_BUILD_PROGRAM=OFF"], "BUILD_PROGRAM=OFF")


class Blind(unittest.TestCase):
    def test_says_which_library_has_no_coverage(self) -> None:
        folder = project("blind", f"""find_package(posewire REQUIRED)
            file(GLOB sources {KITS}/c/example/*.c)
            list(FILTER sources EXCLUDE REGEX plugin.c)
            add_library(engine STATIC ${{sources}})
            target_link_libraries(engine PUBLIC posewire::codec m)
            add_library(shim STATIC {KITS}/c/example/plugin.c)
            target_link_libraries(shim PRIVATE engine)
            posewire_add_fuzzers(shim)""")
        # The caller's own sanitiser is the only one.
        flags = [f"-DCMAKE_{language}_FLAGS=-fsanitize=undefined" for language in ("C", "CXX")]
        printed = build(folder, folder, [*INSTALLED, *flags], ["shim_fuzz_record"])
        self.assertIn(f"{WARNING} libengine.a", printed)
        result = run(["./shim_fuzz_record", "-runs=100"], folder)
        self.assertEqual(result.returncode, 0, result.stdout)
        self.assertIn(f"{WARNING} libengine.a,", result.stdout)
        self.assertNotIn(b"__asan_init", (folder / "shim_fuzz_record").read_bytes())


class Rust(unittest.TestCase):
    def test_the_kits_route_is_instrumented_and_plain_cargo_is_warned_of(self) -> None:
        folder = project("rust", """find_package(posewire REQUIRED)
            posewire_add_cargo_codec(seen port/Cargo.toml)
            posewire_add_fuzzers(seen)
            add_library(plain STATIC IMPORTED)
            set_property(TARGET plain PROPERTY IMPORTED_LOCATION
              ${CMAKE_SOURCE_DIR}/port/target/debug/libcodec.a)
            posewire_add_fuzzers(plain)""")
        steps: list[Words] = [[PREFIX / "bin/posewire", "init", "rust", "port", "--example"],
                              ["cargo", "build", "-q", "--lib", "--manifest-path=port/Cargo.toml"]]
        for step in steps:
            subprocess.run(step, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        build(folder, folder, INSTALLED, ["seen_fuzz_snapshot", "plain_fuzz_snapshot"])
        run(["./seen_fuzz_snapshot", "--write-seeds=corpus"], folder)
        seen, plain = (run([f"./{name}_fuzz_snapshot", "-runs=0", "corpus"], folder)
                       for name in ("seen", "plain"))
        self.assertEqual((seen.returncode, plain.returncode), (0, 0), seen.stdout + plain.stdout)
        self.assertNotIn(WARNING, seen.stdout)
        self.assertIn(f"{WARNING} libcodec.a", plain.stdout)
        self.assertGreater(last("cov", seen.stdout), last("cov", plain.stdout) + 50)


class Afl(unittest.TestCase):
    def test_finds_a_planted_bug(self) -> None:
        bug = next(bug for bug in BUGS if bug.name == "forgets_record_64")
        folder, name = fresh(WORK / "afl"), f"{bug.name}_fuzz_{bug.target}"
        plant(bug, KITS / "c/example", folder / "codecs")
        printed = build_codecs(folder / "codecs", folder / "build", INSTALLED, [name], {
            "CC": "afl-clang-fast", "CXX": "afl-clang-fast++",
            "LIB_FUZZING_ENGINE": "-fsanitize=fuzzer"})
        self.assertNotIn(WARNING, printed)
        program = folder / "build" / name
        run([program, "--write-seeds=seeds"], folder)
        switches = ["AFL_NO_UI", "AFL_BENCH_UNTIL_CRASH", "AFL_SKIP_CPUFREQ", "AFL_NO_AFFINITY",
                    "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES"]
        result = run(["afl-fuzz", "-i", "seeds", "-o", "out", "-s", "1", "-V", "300", program],
                     folder, dict.fromkeys(switches, "1"))
        crashes = list(folder.glob("out/default/crashes/id*"))
        self.assertTrue(crashes, result.stdout[-3000:])
        self.assertIn(bug.report, run([program, crashes[0]], folder).stdout)


class ClusterFuzzLite(unittest.TestCase):
    def test_build_script_keeps_the_contract(self) -> None:
        folder = project("service", f"""add_subdirectory({ROOT} posewire EXCLUDE_FROM_ALL)
            file(GLOB sources {KITS}/c/example/*.c)
            add_library(my_codec STATIC ${{sources}})
            target_link_libraries(my_codec PRIVATE posewire::codec m)
            posewire_add_fuzzers(my_codec)""")
        out = fresh(folder / "out")
        # The services add -stdlib=libc++, but Clang 14's is too old for posewire.
        flags = "-O0 -fno-omit-frame-pointer -fsanitize=address -fsanitize=fuzzer-no-link"
        result = run(["bash", ROOT / "docs/clusterfuzzlite/build.sh"], folder, {
            **CLANG, "CFLAGS": flags, "CXXFLAGS": flags, "LIB_FUZZING_ENGINE": "-fsanitize=fuzzer",
            "OUT": str(out), "WORK": str(fresh(folder / "work"))})
        self.assertEqual(result.returncode, 0, result.stdout[-3000:])
        archives = sorted(out.glob("*_seed_corpus.zip"))
        self.assertEqual(len(archives), 10)
        for archive in archives:
            program = out / archive.name.removesuffix("_seed_corpus.zip")
            self.assertNotRegex(run(["ldd", program], out).stdout, "fmt|simdjson|pugixml|libz")
            shutil.unpack_archive(archive, fresh(folder / "corpus"))
            result = run([program, "-runs=0", folder / "corpus"], folder)
            self.assertEqual(result.returncode, 0, result.stdout[-3000:])
            self.assertNotIn(WARNING, result.stdout)
        codec = b"".join(path.read_bytes() for path in folder.glob("work/**/my_codec_fuzz*/**/*.o"))
        self.assertIn(b"__asan_", codec)
        self.assertNotIn(b"__ubsan_", codec)


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[2:]])
