//! Has the model read the messages, and ranks and groups those that are worth the most.

use std::collections::HashMap;

use itertools::Itertools;

use super::groups;
use super::inbox::Message;
use super::likeness::{self, Traits};
use super::queue::{Queue, worth};
use super::reading::Reading;
use crate::engine::Model;

/// Comparing messages takes the square of this.
const MOST_RANKED: usize = 2500;

/// The messages that are worth the most, of those that are read so far.
#[derive(Default)]
pub struct Survey {
    /// Each with its place in the inbox. The queue and the groups hold places in this list.
    pub ranked: Vec<(usize, Reading)>,
    pub queue: Queue,
    /// Of those that fell back.
    pub groups: Vec<Vec<usize>>,
}

/// Keeps what a survey needs of the messages that it has read.
#[derive(Default)]
pub struct Surveyor(HashMap<usize, (Reading, Traits)>);

impl Surveyor {
    /// Reads the messages at `places`. One that the model fails on is passed over.
    pub fn read(&mut self, model: &Model, messages: &[Message], places: &[usize]) {
        let mut docs = places.iter().map(|&place| model.doc(&messages[place].text)).collect_vec();
        let outcomes = model.parse_all_in_depth(&mut docs);
        let read = places.iter().zip(&docs).zip(outcomes).filter(|(_, outcome)| outcome.is_ok());
        self.0.extend(read.map(|((&place, doc), _)| (place, (Reading::of(doc), Traits::of(doc)))));
        let worths =
            self.0.iter().map(|(&place, (reading, _))| (worth(reading.doubt, messages[place].count), place));
        let least = worths.k_smallest_by(self.0.len().saturating_sub(MOST_RANKED), |a, b| {
            a.0.total_cmp(&b.0).then(b.1.cmp(&a.1))
        });
        least.collect_vec().into_iter().for_each(|(_, place)| drop(self.0.remove(&place)));
    }

    pub fn survey(&self, messages: &[Message]) -> Survey {
        let kept = self.0.iter().sorted_by_key(|(place, _)| **place).collect_vec();
        let likeness = likeness::matrix(&kept.iter().map(|(_, (_, traits))| traits).collect_vec());
        let ranked = kept.into_iter().map(|(&place, (reading, _))| (place, reading.clone())).collect_vec();
        let worths =
            ranked.iter().map(|(place, reading)| worth(reading.doubt, messages[*place].count)).collect();
        let fallbacks = ranked.iter().positions(|(_, reading)| reading.fell_back).collect_vec();
        Survey { queue: Queue::new(&likeness, worths), groups: groups::of(&fallbacks, &likeness), ranked }
    }
}
