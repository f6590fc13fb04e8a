use glam::Vec3;

use super::*;

struct Dice(u32);

impl Dice {
    fn unit(&mut self) -> f32 {
        self.0 = self.0.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (self.0 >> 8) as f32 / (1 << 24) as f32
    }

    fn vector(&mut self, size: f32) -> Vec3 {
        Vec3::new(self.unit(), self.unit(), self.unit()) * size
    }

    fn aabb(&mut self, size: f32) -> Aabb {
        Aabb::around(self.vector(50.0), self.vector(size))
    }
}

fn depth(tree: &Tree, child: u32) -> usize {
    let node = &tree.nodes[child as usize];
    let branches = node.children[..node.count as usize].iter().filter(|&&child| child & ITEM == 0);
    1 + branches.map(|&child| depth(tree, child)).max().unwrap_or(0)
}

fn entry_fraction(aabb: &Aabb, origin: Vec3, motion: Vec3) -> Option<f32> {
    let (a, b) = ((aabb.min - origin) / motion, (aabb.max - origin) / motion);
    let enter = a.min(b).max_element().max(0.0);
    (enter <= a.max(b).min_element().min(1.0)).then_some(enter)
}

#[test]
fn queries_match_brute_force_through_random_edits() {
    let mut dice = Dice(1);
    let mut boxes: Vec<_> = (0..700).map(|_| Some(dice.aabb(2.0))).collect();
    let mut tree = Tree::from_boxes(boxes.iter().flatten().copied());
    for round in 0..6000 {
        let item = (dice.unit() * 700.0) as usize;
        let removals = if (2000..4000).contains(&round) { 0.98 } else { 0.2 };
        boxes[item] = (dice.unit() > removals).then(|| dice.aabb(2.0));
        match boxes[item] {
            Some(aabb) => tree.update(item as u32, aabb),
            None => tree.remove(item as u32),
        }
        tree.rebuild_if_worn();
        tree.validate().unwrap();
        let held = || (0..).zip(&boxes).filter_map(|(item, aabb)| Some((item, (*aabb)?)));
        assert!(tree.items().eq(held()));

        let region = dice.aabb(10.0);
        let (mut found, mut filtered) = (Vec::new(), Vec::new());
        tree.for_each_overlapping(&region, |item| found.push(item));
        tree.filtered(|aabb| aabb.overlaps(&region), |item| filtered.push(item));
        assert_eq!(found, filtered);
        found.sort();
        assert!(found.into_iter().eq(held().filter(|(_, aabb)| aabb.overlaps(&region)).map(|(item, _)| item)));

        let (origin, motion) = (dice.vector(50.0), dice.vector(60.0) - 30.0);
        let closer = |aabb: &Aabb, best: f32| entry_fraction(aabb, origin, motion).map_or(best, |hit| hit.min(best));
        let nearest = tree.cast(origin, motion, Vec3::ZERO, 1.0, |item, best| closer(&tree.aabb(item), best));
        assert_eq!(nearest, held().fold(1.0, |best, (_, aabb)| closer(&aabb, best)));
    }
    assert!(!tree.spare_entries.is_empty(), "it was never rebuilt");
}

#[test]
fn sorted_and_identical_boxes_leave_it_shallow() {
    for spacing in [0.0, 1.0] {
        let boxes = (0..20_000).map(|i| Aabb::around(Vec3::X * (i as f32 * spacing), Vec3::splat(0.5)));
        let mut grown = Tree::default();
        (0..).zip(boxes.clone()).for_each(|(item, aabb)| grown.insert(item, aabb));
        assert!(depth(&grown, ROOT) <= 10);
        assert!(depth(&Tree::from_boxes(boxes), ROOT) <= 10);
    }
}
