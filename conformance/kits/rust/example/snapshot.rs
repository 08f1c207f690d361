//! spec/snapshot.md

use posewire_kit::{Outcome, Pose, Refused, Result};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};

use crate::bits::{Reader, Writer};
use crate::identity::wire_index;
use crate::table::{Record, Table};

const HISTORY: usize = 16;
const REACH: u32 = 16;
const BUDGET: u32 = 9600;

/// An entity's last records with their capture ticks, oldest first.
type History = VecDeque<(u32, Record)>;

fn remember(history: &mut History, captured: u32, record: Record) {
    if history.len() == HISTORY {
        history.pop_front();
    }
    history.push_back((captured, record));
}

/// What both ends of a connection keep.
pub struct Peer {
    table: Table,
    wire_index: u32,
    entities: BTreeMap<u32, History>,
}

impl Peer {
    pub fn new(widths: &[i32], names: &[&str]) -> Peer {
        let table = Table::new(widths).expect("a connection has a valid table");
        Peer {
            wire_index: wire_index(&table, names),
            table,
            entities: BTreeMap::new(),
        }
    }
}

pub struct Receiver {
    peer: Peer,
    applied: Option<u32>,
}

impl Receiver {
    pub fn new(peer: Peer) -> Receiver {
        let applied = None;
        Receiver { peer, applied }
    }

    fn read_entry(&mut self, tick: u32, input: &mut Reader) -> Result<()> {
        let history = self.peer.entities.entry(input.varint()?).or_default();
        if input.varint()? != self.peer.wire_index {
            return Err(Refused("an entry is not a pose".into()));
        }
        let age = if input.flag()? { input.varint()? } else { 0 };
        let captured = tick.wrapping_sub(age);
        let record = if input.flag()? {
            let wanted = captured.wrapping_sub(input.read(4)? + 1);
            let Some((_, baseline)) = history.iter().find(|it| it.0 == wanted) else {
                return Err(Refused(format!("no baseline from tick {wanted}")));
            };
            self.peer.table.read_delta(baseline, input)?
        } else {
            self.peer.table.read(input)?
        };
        remember(history, captured, record);
        Ok(())
    }
}

impl posewire_kit::Receiver for Receiver {
    fn receive(&mut self, snapshot: &[u8]) -> Result<Outcome> {
        let mut input = Reader::new(snapshot);
        let tick = input.read(32)?;
        if matches!(self.applied, Some(last) if tick.wrapping_sub(last) as i32 <= 0) {
            return Ok(Outcome::Stale);
        }
        while input.flag()? {
            self.peer.entities.remove(&input.varint()?);
        }
        while input.flag()? {
            self.read_entry(tick, &mut input)?;
        }
        self.applied = Some(tick);
        Ok(Outcome::Applied)
    }

    fn poses(&self) -> Vec<(u32, Pose)> {
        let histories = self.peer.entities.iter();
        histories
            .filter_map(|(&entity, it)| Some((entity, self.peer.table.pose(&it.back()?.1))))
            .collect()
    }
}

/// Sends a record at every step until it is acknowledged, as a new capture and so with no age.
pub struct Sender {
    peer: Peer,
    acknowledged: HashSet<u32>,
    owed: BTreeSet<u32>,
    /// The removals in each snapshot that is not yet acknowledged.
    listed: HashMap<u32, Vec<u32>>,
}

impl Sender {
    pub fn new(peer: Peer) -> Sender {
        Sender {
            peer,
            acknowledged: HashSet::new(),
            owed: BTreeSet::new(),
            listed: HashMap::new(),
        }
    }

    /// SND-9: it was acknowledged, and nothing different was sent after it.
    fn delivered(&self, history: &History, record: &Record) -> bool {
        let mut run = history.iter().rev().take_while(|it| it.1 == *record);
        run.any(|it| self.acknowledged.contains(&it.0))
    }

    /// The records to send. Those that have waited longest come first, so that none starves.
    fn due(&self, tick: u32, world: &[(u32, Pose)]) -> Vec<(u32, Record)> {
        let mut due = Vec::new();
        for (entity, pose) in world {
            let record = self.peer.table.record(pose);
            let history = self.peer.entities.get(entity);
            if !history.is_some_and(|it| self.delivered(it, &record)) {
                due.push((*entity, record));
            }
        }
        due.sort_by_cached_key(|(entity, _)| {
            let last = self.peer.entities.get(entity).and_then(History::back);
            std::cmp::Reverse(last.map_or(u32::MAX, |it| tick.wrapping_sub(it.0)))
        });
        due
    }

    fn entry(&self, tick: u32, entity: u32, record: &Record) -> Writer {
        let mut out = Writer::default();
        out.flag(true);
        out.varint(entity);
        out.varint(self.peer.wire_index);
        out.flag(false);
        let whole = self.peer.table.write(record);
        let sent = self.peer.entities.get(&entity).into_iter().flatten();
        let delta = sent
            .rev()
            .find(|it| self.acknowledged.contains(&it.0))
            .map(|(at, old)| {
                (
                    tick.wrapping_sub(*at),
                    self.peer.table.write_delta(old, record),
                )
            })
            .filter(|(distance, delta)| *distance <= REACH && delta.bits < whole.bits);
        out.flag(delta.is_some());
        match delta {
            Some((distance, delta)) => {
                out.write(distance - 1, 4);
                out.append(&delta);
            }
            None => out.append(&whole),
        }
        out
    }

    fn write_removals(&mut self, tick: u32, out: &mut Writer) {
        for &entity in &self.owed {
            let mut removal = Writer::default();
            removal.flag(true);
            removal.varint(entity);
            // Each of the two lists still needs its closing bit.
            if out.bits + removal.bits + 2 > BUDGET {
                break;
            }
            out.append(&removal);
            self.listed.entry(tick).or_default().push(entity);
        }
        out.flag(false);
    }
}

impl posewire_kit::Sender for Sender {
    fn acknowledge(&mut self, tick: u32) {
        self.acknowledged.insert(tick);
        for entity in self.listed.remove(&tick).unwrap_or_default() {
            self.owed.remove(&entity);
        }
    }

    fn send(&mut self, tick: u32, world: &[(u32, Pose)]) -> Option<Vec<u8>> {
        let live: HashSet<u32> = world.iter().map(|it| it.0).collect();
        let known = self.peer.entities.keys();
        self.owed.extend(known.filter(|it| !live.contains(it)));
        self.peer.entities.retain(|it, _| live.contains(it));
        let due = self.due(tick, world);
        if due.is_empty() && self.owed.is_empty() {
            return None;
        }

        let mut out = Writer::default();
        out.write(tick, 32);
        self.write_removals(tick, &mut out);
        for (entity, record) in due {
            let entry = self.entry(tick, entity, &record);
            if out.bits + entry.bits + 1 > BUDGET {
                break;
            }
            out.append(&entry);
            remember(self.peer.entities.entry(entity).or_default(), tick, record);
        }
        out.flag(false);
        Some(out.bytes)
    }
}
