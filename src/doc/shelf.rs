//! Room on the disk for a large corpus's vectors, which take 1.5 KB a character.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use half::f16;

/// A temporary file with no name, so it goes with its last user even if the process is killed.
#[derive(Clone, Debug)]
pub struct Shelf(Arc<Mutex<File>>);

#[derive(Clone, Debug)]
pub(super) struct Shelved {
    shelf: Shelf,
    start: u64,
    count: usize,
}

impl Shelf {
    pub fn new() -> io::Result<Self> {
        Ok(Self(Arc::new(tempfile::tempfile()?.into())))
    }

    pub(super) fn put(&self, values: &[f16]) -> io::Result<Shelved> {
        let mut file = self.file();
        let start = file.seek(SeekFrom::End(0))?;
        file.write_all(bytemuck::cast_slice(values))?;
        Ok(Shelved { shelf: self.clone(), start, count: values.len() })
    }

    fn file(&self) -> MutexGuard<'_, File> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Shelved {
    pub fn get(&self) -> Vec<f16> {
        let (mut values, mut file) = (vec![f16::ZERO; self.count], self.shelf.file());
        file.seek(SeekFrom::Start(self.start))
            .and_then(|_| file.read_exact(bytemuck::cast_slice_mut(&mut values)))
            .expect("a file that nothing else can open reads back as it was written");
        values
    }
}
