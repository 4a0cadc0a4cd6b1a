use std::collections::BTreeMap;
use std::fmt;

use bytes::Bytes;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest as _, Sha256};

use super::damaged;
use crate::error::Result;

/// A SHA-256.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Digest(pub [u8; 32]);

impl Digest {
    pub fn of(bytes: &[u8]) -> Self {
        Self(Sha256::digest(bytes).into())
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&hex::encode(self.0))
    }
}

#[derive(Clone, Debug)]
pub struct Blob {
    bytes: Bytes,
    digest: Digest,
}

impl Blob {
    pub(super) fn new(bytes: Vec<u8>) -> Self {
        Self { digest: Digest::of(&bytes), bytes: bytes.into() }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn digest(&self) -> Digest {
        self.digest
    }
}

/// The files of one stage. It sees no other's.
#[derive(Clone, Debug, Default)]
pub struct Folder(BTreeMap<String, Blob>);

impl FromIterator<(String, Blob)> for Folder {
    fn from_iter<I: IntoIterator<Item = (String, Blob)>>(files: I) -> Self {
        Self(files.into_iter().collect())
    }
}

impl Folder {
    /// A folder of one value.
    pub fn of(name: &str, value: &impl Serialize) -> Self {
        let mut folder = Self::default();
        folder.put(name, value);
        folder
    }

    pub fn put_bytes(&mut self, name: &str, bytes: Vec<u8>) {
        self.0.insert(name.to_owned(), Blob::new(bytes));
    }

    /// Stores a value in postcard's encoding, in which the order of fields is the format.
    pub fn put(&mut self, name: &str, value: &impl Serialize) {
        self.put_bytes(name, postcard::to_stdvec(value).expect("stored types have known lengths"));
    }

    pub fn absorb(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn blob(&self, name: &str) -> Result<&Blob> {
        self.0.get(name).ok_or_else(|| damaged(format!("{name} is missing")))
    }

    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        postcard::from_bytes(self.blob(name)?.bytes()).map_err(|error| damaged(format!("{name}: {error}")))
    }

    pub fn checksums(&self) -> BTreeMap<String, String> {
        self.files().map(|(name, blob)| (name.to_owned(), blob.digest.to_string())).collect()
    }

    pub(super) fn files(&self) -> impl Iterator<Item = (&str, &Blob)> {
        self.0.iter().map(|(name, blob)| (name.as_str(), blob))
    }
}
