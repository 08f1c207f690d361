//! spec/identity.md

use posewire_kit::{Manifest, Refused, Result};

use crate::table::Table;

fn fnv1a(units: impl Iterator<Item = u32>) -> u32 {
    let step = |hash: u32, unit: u32| (hash ^ unit).wrapping_mul(16_777_619);
    units.fold(2_166_136_261, step)
}

pub fn type_name(table: &Table) -> String {
    let bare = "Vixen.Net.Animation.NetworkBones";
    if table.widths.iter().all(|&width| width == 10) {
        return bare.into();
    }
    let suffix = table.widths.map(|width| format!("{width:X}")).concat();
    format!("{bare}[{suffix}]")
}

pub fn type_id(name: &str) -> u32 {
    fnv1a(name.encode_utf16().map(u32::from)).max(1)
}

pub fn manifest(mut type_ids: Vec<u32>) -> Result<Manifest> {
    type_ids.sort_unstable();
    if let Some(pair) = type_ids.windows(2).find(|pair| pair[0] == pair[1]) {
        return Err(Refused(format!("two types have the id {}", pair[0])));
    }
    let bytes = type_ids.iter().flat_map(|id| id.to_le_bytes());
    let hash = fnv1a(bytes.map(u32::from));
    Ok(Manifest { hash, type_ids })
}

/// The poses' wire index in a registry that also holds `names`.
pub fn wire_index(table: &Table, names: &[&str]) -> u32 {
    let own = type_id(&type_name(table));
    names.iter().filter(|name| type_id(name) < own).count() as u32
}
