use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use super::Digest;
use crate::error::Result;

/// Large things that loaded models have in common, by their content. Each goes with its last user.
#[derive(Default)]
pub struct Shared(Mutex<HashMap<(TypeId, Digest), Weak<dyn Any + Send + Sync>>>);

impl Shared {
    pub fn get_or_load<T: Any + Send + Sync>(
        &self,
        content: Digest,
        load: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        let key = (TypeId::of::<T>(), content);
        let entries = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(live) = entries().get(&key).and_then(Weak::upgrade).and_then(|live| live.downcast().ok())
        {
            return Ok(live);
        }
        let loaded = Arc::new(load()?);
        let mut entries = entries();
        entries.retain(|_, entry| entry.strong_count() > 0);
        entries.insert(key, Arc::downgrade(&loaded) as _);
        Ok(loaded)
    }
}
