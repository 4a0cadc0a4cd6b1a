//! Messages that mean the same, so that a missing intent shows as one group.

use itertools::Itertools;
use kodama::{Method, linkage};
use ndarray::Array2;

/// The least mean likeness between two groups that are made one.
const LEAST_LIKENESS: f32 = 0.12;

/// Groups `members`, which are rows of `likeness`. In each group, the most typical come first.
pub fn of(members: &[usize], likeness: &Array2<f32>) -> Vec<Vec<usize>> {
    let mut distances =
        members.iter().array_combinations().map(|[&a, &b]| 1.0 - likeness[[a, b]]).collect_vec();
    let mut groups = members.iter().map(|&member| vec![member]).collect_vec();
    let tree = linkage(&mut distances, members.len(), Method::Average);
    for step in tree.steps().iter().take_while(|step| 1.0 - step.dissimilarity >= LEAST_LIKENESS) {
        let merged = [step.cluster1, step.cluster2].map(|group| std::mem::take(&mut groups[group])).concat();
        groups.push(merged);
    }
    let by_typicality = |group: Vec<usize>| {
        let totals = group.iter().map(|&a| (group.iter().map(|&b| likeness[[a, b]]).sum::<f32>(), a));
        totals.sorted_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, member)| member).collect()
    };
    groups.into_iter().filter(|group| !group.is_empty()).map(by_typicality).collect()
}
