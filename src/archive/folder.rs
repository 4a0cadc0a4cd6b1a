use std::collections::BTreeMap;
use std::fmt;

use bytes::Bytes;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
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
pub struct Folder {
    files: BTreeMap<String, Blob>,
    pub(super) encoding: Encoding,
}

/// How a folder's values are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Encoding {
    /// With the names of fields, so that a struct can gain one under `#[serde(default)]`.
    #[default]
    MessagePack,
    /// By the order of fields. It is only read.
    Postcard,
}

impl FromIterator<(String, Blob)> for Folder {
    fn from_iter<I: IntoIterator<Item = (String, Blob)>>(files: I) -> Self {
        Self { files: files.into_iter().collect(), encoding: Encoding::default() }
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
        self.files.insert(name.to_owned(), Blob::new(bytes));
    }

    /// Stores a value. A later release can add a field to it under `#[serde(default)]`.
    pub fn put(&mut self, name: &str, value: &impl Serialize) {
        self.put_bytes(name, rmp_serde::to_vec_named(value).expect("writing to memory cannot fail"));
    }

    pub fn absorb(&mut self, other: Self) {
        self.files.extend(other.files);
    }

    pub fn has(&self, name: &str) -> bool {
        self.files.contains_key(name)
    }

    pub fn blob(&self, name: &str) -> Result<&Blob> {
        self.files.get(name).ok_or_else(|| damaged(format!("{name} is missing")))
    }

    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        let bytes = self.blob(name)?.bytes();
        let value = match self.encoding {
            Encoding::MessagePack => rmp_serde::from_slice(bytes).map_err(|error| error.to_string()),
            Encoding::Postcard => postcard::from_bytes(bytes).map_err(|error| error.to_string()),
        };
        value.map_err(|error| damaged(format!("{name}: {error}")))
    }

    pub fn checksums(&self) -> BTreeMap<String, String> {
        self.files().map(|(name, blob)| (name.to_owned(), blob.digest.to_string())).collect()
    }

    pub fn files(&self) -> impl Iterator<Item = (&str, &Blob)> {
        self.files.iter().map(|(name, blob)| (name.as_str(), blob))
    }
}
