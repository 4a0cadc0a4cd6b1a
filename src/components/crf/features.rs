use crate::features::units::{self, OUTSIDE, Unit};
use crate::text::Key;

/// Calls `emit` with each feature of the unit at `at`.
pub fn visit(units: &[Unit], at: usize, intent: Option<Key>, mut emit: impl FnMut(Key)) {
    let unit = &units[at];
    let form = |offset| units::near(units, at, offset, |unit| unit.form);
    let shape = |offset| units::near(units, at, offset, |unit| unit.shape);
    let place = unit.place as u64;
    let [(word_before, tag_before), (word_after, tag_after)] = [-1, 1].map(|direction| {
        units::next_word(units, at, direction)
            .map_or((OUTSIDE, OUTSIDE), |unit| (unit.word, unit.part_of_speech))
    });

    // These also count in combination with the intent, which tells a song's name from a friend's.
    let telling = [
        Key::default(),
        unit.form,
        unit.part_of_speech.with(place),
        word_before.with(place),
        word_after.with(place),
        form(-1),
        form(1),
    ];
    let others = [
        form(-2),
        form(2),
        form(-2).and(form(-1)),
        form(-1).and(unit.form),
        unit.form.and(form(1)),
        form(1).and(form(2)),
        unit.word.with(place),
        tag_before.with(place),
        tag_after.with(place),
        unit.shape.with(place),
        shape(-1).and(unit.shape).and(shape(1)),
    ];
    let numbered = telling.into_iter().chain(others).chain(unit.affixes.into_iter().flatten()).zip(0..);
    let own =
        numbered.map(|(key, number)| (Key::of("crf").with(number).and(key), number < telling.len() as u64));
    for (key, is_telling) in own.chain(unit.marks.iter().map(|&mark| (mark, true))) {
        emit(key);
        if let Some(intent) = intent.filter(|_| is_telling) {
            emit(key.and(intent));
        }
    }
}
