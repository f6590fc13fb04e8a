//! The table of scores in the manual. Each engine has two columns, and renews only its own.

use std::ops::Range;

use crate::score::Score;

pub const SEEDS: Range<u64> = 0..2000;

pub fn renewed(page: &str, engine: &str, scores: &[Score]) -> Result<String, String> {
    let title = format!(" {engine} breaks it ");
    let mut lines: Vec<String> = page.lines().map(String::from).collect();
    let column_of = |line: &String| line.split('|').position(|cell| cell == title);
    let found = lines.iter().enumerate().find_map(|(row, line)| Some((row, column_of(line)?)));
    let (head, column) = found.ok_or(format!("the page has no column for {engine}"))?;
    for score in scores {
        let name = format!("| `{}` |", score.law.name);
        let row = lines[head..].iter_mut().find(|line| line.starts_with(&name));
        let row = row.ok_or(format!("the table has no row for {}", score.law.name))?;
        let mut cells: Vec<String> = row.split('|').map(String::from).collect();
        let counts = [score.broken().count(), score.left_out().count()];
        for (cell, count) in cells.iter_mut().skip(column).zip(counts) {
            *cell = format!(" {} ", score.percent(count));
        }
        *row = cells.join("|");
    }
    Ok(lines.join("\n") + "\n")
}
