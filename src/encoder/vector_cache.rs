//! The vectors of texts that earlier trainings encoded, a file to a text. An edit changes few of a bot's
//! examples, and the built-in sentences never change.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use half::f16;
use itertools::Itertools;
use tempfile::NamedTempFile;

use super::Encoded;
use crate::archive::Digest;

/// What the folder is cut back to as a training ends, and so also the most that one training adds.
const MOST_BYTES: u64 = 256 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    ReadAndWrite,
}

pub struct VectorCache {
    folder: PathBuf,
    encoder: Digest,
    most_bytes: u64,
    /// The size of the files that this training has read or written, and of those it has written.
    used: AtomicU64,
    written: AtomicU64,
}

impl VectorCache {
    /// `encoder` must stand for everything that bears on the numbers.
    pub fn new(folder: PathBuf, encoder: Digest, access: Access) -> Self {
        // A failure here or below costs the next training only time.
        let is_writable = access == Access::ReadAndWrite && fs::create_dir_all(&folder).is_ok();
        let most_bytes = if is_writable { MOST_BYTES } else { 0 };
        Self { folder, encoder, most_bytes, used: 0.into(), written: 0.into() }
    }

    fn path(&self, ids: &[i64]) -> PathBuf {
        self.folder.join(Digest::of(&[&self.encoder.0, bytemuck::cast_slice(ids)].concat()).to_string())
    }

    /// None if the file is missing or damaged.
    pub fn read(&self, ids: &[i64], width: usize) -> Option<Encoded> {
        let path = self.path(ids);
        let bytes = fs::read(&path).ok()?;
        let (checksum, numbers) = bytes.split_first_chunk()?;
        let (sentence, pieces) = numbers.split_at_checked(width * size_of::<f32>())?;
        (Digest::of(numbers).0 == *checksum && pieces.len() == ids.len() * width * size_of::<f16>())
            .then_some(())?;
        self.used.fetch_add(bytes.len() as u64, Ordering::Relaxed);
        let _ = fs::File::open(path).and_then(|file| file.set_modified(SystemTime::now()));
        Some(Encoded {
            sentence: bytemuck::pod_collect_to_vec(sentence),
            pieces: bytemuck::pod_collect_to_vec(pieces),
        })
    }

    pub fn write(&self, ids: &[i64], Encoded { sentence, pieces }: &Encoded) {
        let size = (size_of::<Digest>() + size_of_val(&sentence[..]) + size_of_val(&pieces[..])) as u64;
        if self.used.fetch_add(size, Ordering::Relaxed) + size > self.most_bytes {
            return;
        }
        self.written.fetch_add(size, Ordering::Relaxed);
        let numbers = [bytemuck::cast_slice::<_, u8>(sentence), bytemuck::cast_slice(pieces)].concat();
        // Only its owner can read a temporary file, which suits vectors that give away their text.
        let _ = NamedTempFile::new_in(&self.folder).and_then(|mut file| {
            file.write_all(&[&Digest::of(&numbers).0, &numbers[..]].concat())?;
            Ok(file.persist(self.path(ids))?)
        });
    }
}

impl Drop for VectorCache {
    /// Removes the files that have gone unused the longest.
    fn drop(&mut self) {
        if *self.written.get_mut() == 0 {
            return;
        }
        let files = fs::read_dir(&self.folder).into_iter().flatten().flatten().filter_map(|file| {
            let facts = file.metadata().ok()?;
            Some((facts.modified().ok()?, facts.len(), file.path()))
        });
        let mut total = 0;
        for (_, size, path) in files.sorted_unstable().rev() {
            total += size;
            if total > self.most_bytes {
                let _ = fs::remove_file(path);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_keeps_to_its_size_and_gives_back_only_what_is_whole_and_of_this_encoder() {
        let folder = tempfile::tempdir().unwrap();
        let open = |encoder: &[u8]| {
            let mut cache = VectorCache::new(folder.path().into(), Digest::of(encoder), Access::ReadAndWrite);
            // Each file has 32 bytes of checksum, and 12 of numbers.
            cache.most_bytes = 3 * 44;
            cache
        };
        let encoded = Encoded { sentence: vec![0.5, -1.0], pieces: vec![f16::ONE, f16::MAX] };
        let held = |cache: VectorCache| (0..6).filter(|&id| cache.read(&[id], 2).is_some()).collect_vec();
        let first = open(b"a");
        (0..5).for_each(|id| first.write(&[id], &encoded));
        assert_eq!(first.read(&[1], 2).as_ref(), Some(&encoded));
        fs::File::open(first.path(&[0])).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
        drop(first);
        VectorCache::new(folder.path().into(), Digest::of(b"a"), Access::Read).write(&[4], &encoded);
        open(b"a").write(&[5], &encoded);
        assert_eq!((held(open(b"a")), held(open(b"b"))), (vec![1, 2, 5], vec![]));
        fs::write(open(b"a").path(&[2]), [0; 44]).unwrap();
        assert_eq!(held(open(b"a")), [1, 5]);
    }
}
