use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

/// A feature's identity: a hash of its parts, so that no string is built for it.
///
/// Model files hold keys, so this hash is part of their format and must never change.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable, Serialize, Deserialize,
)]
#[serde(from = "[u8; 8]", into = "[u8; 8]")]
#[repr(transparent)]
pub struct Key(pub u64);

impl From<[u8; 8]> for Key {
    fn from(bytes: [u8; 8]) -> Self {
        Self(u64::from_le_bytes(bytes))
    }
}

impl From<Key> for [u8; 8] {
    fn from(key: Key) -> Self {
        key.0.to_le_bytes()
    }
}

impl Key {
    pub const fn of(text: &str) -> Self {
        let bytes = text.as_bytes();
        let mut key = Self(0x6D69_6E67_6261_6921);
        let mut at = 0;
        while at < bytes.len() {
            key = key.with(bytes[at] as u64);
            at += 1;
        }
        key
    }

    pub const fn with(self, part: u64) -> Self {
        let mixed = (self.0.rotate_left(5) ^ part).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        Self(mixed ^ (mixed >> 29))
    }

    pub const fn and(self, other: Self) -> Self {
        self.with(other.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn order_matters() {
        let (a, b) = (Key::of("上"), Key::of("海"));
        assert_ne!(a.and(b), b.and(a));
        assert_ne!(Key::of("上海"), Key::of("海上"));
    }
}
