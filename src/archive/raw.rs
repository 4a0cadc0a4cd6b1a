//! Big arrays as their own bytes, which load with one copy: `#[serde(with = "raw")]`.

use std::hash::Hash;

use bytemuck::Pod;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serializer};

const _: () = assert!(cfg!(target_endian = "little"), "model files hold little-endian numbers");

pub trait Raw: Sized {
    fn to_bytes(&self) -> Vec<u8>;
    /// None if the length fits no such collection.
    fn from_bytes(bytes: &[u8]) -> Option<Self>;
}

impl<T: Pod> Raw for Vec<T> {
    fn to_bytes(&self) -> Vec<u8> {
        bytemuck::cast_slice(self).to_vec()
    }

    fn from_bytes(bytes: &[u8]) -> Option<Self> {
        bytes.len().is_multiple_of(size_of::<T>()).then(|| bytemuck::pod_collect_to_vec(bytes))
    }
}

impl<T: Pod + Eq + Hash> Raw for FxHashSet<T> {
    fn to_bytes(&self) -> Vec<u8> {
        self.iter().flat_map(bytemuck::bytes_of).copied().collect()
    }

    fn from_bytes(bytes: &[u8]) -> Option<Self> {
        Vec::from_bytes(bytes).map(Self::from_iter)
    }
}

/// Each key is followed by its value.
impl<K: Pod + Eq + Hash, V: Pod> Raw for FxHashMap<K, V> {
    fn to_bytes(&self) -> Vec<u8> {
        self.iter()
            .flat_map(|(key, value)| [bytemuck::bytes_of(key), bytemuck::bytes_of(value)])
            .flatten()
            .copied()
            .collect()
    }

    fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let entries = bytes.chunks_exact(size_of::<K>() + size_of::<V>());
        let entry = |bytes: &[u8]| {
            let (key, value) = bytes.split_at(size_of::<K>());
            (bytemuck::pod_read_unaligned(key), bytemuck::pod_read_unaligned(value))
        };
        entries.remainder().is_empty().then(|| entries.map(entry).collect())
    }
}

pub fn serialize<S: Serializer>(values: &impl Raw, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(&values.to_bytes())
}

pub fn deserialize<'de, T: Raw, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    T::from_bytes(<&[u8]>::deserialize(deserializer)?)
        .ok_or_else(|| D::Error::custom("an array is malformed"))
}
