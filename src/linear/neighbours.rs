//! The points that are most like each point. Only those can lie on a small class's margin.

use itertools::Itertools;
use ndarray::{Array2, s};
use rayon::prelude::*;

use super::Point;

const COUNT: usize = 48;
/// The points that are compared with all the others in one product.
const BLOCK: usize = 128;

/// `columns` number each point's keys. Under a kernel, a point's dense part is its likeness to the others.
pub fn of(points: &[Point], columns: &[Vec<u32>], has_kernel: bool) -> Vec<Vec<u32>> {
    let mut holders = vec![Vec::new(); columns.iter().flatten().max().map_or(0, |&last| last as usize + 1)];
    for (own, point) in columns.iter().zip(0_u32..) {
        own.iter().for_each(|&column| holders[column as usize].push(point));
    }
    let values = points.iter().map(Point::key_value).collect_vec();
    let vectors =
        Array2::from_shape_fn((points.len(), points[0].dense.len()), |(point, at)| points[point].dense[at]);
    let of_block = |first: usize| {
        let block = vectors.slice(s![first..points.len().min(first + BLOCK), ..]);
        let mut likeness = if has_kernel { block.to_owned() } else { block.dot(&vectors.t()) };
        let nearest = likeness.rows_mut().into_iter().zip(first..).map(|(mut row, point)| {
            for &other in columns[point].iter().flat_map(|&column| &holders[column as usize]) {
                row[other as usize] += values[point] * values[other as usize];
            }
            (0..points.len() as u32)
                .k_largest_by(COUNT, |&a, &b| row[a as usize].total_cmp(&row[b as usize]))
                .collect()
        });
        nearest.collect_vec()
    };
    (0..points.len()).into_par_iter().step_by(BLOCK).flat_map_iter(of_block).collect()
}
