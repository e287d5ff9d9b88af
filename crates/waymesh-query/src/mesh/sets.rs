//! Disjoint sets of numbers.

pub(crate) struct Sets(Vec<u32>);

impl Sets {
    pub fn new(members: usize) -> Self {
        Self((0..members as u32).collect())
    }

    pub fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.lowest(a), self.lowest(b));
        self.0[a.max(b) as usize] = a.min(b);
    }

    /// The set of each member, numbered in order of first member, and how many sets there are.
    pub fn into_labels(self) -> (Vec<u32>, usize) {
        let (mut labels, mut count) = (self.0, 0);
        for member in 0..labels.len() {
            let lower = labels[member] as usize;
            labels[member] = if lower == member { count } else { labels[lower] };
            count += u32::from(lower == member);
        }
        (labels, count as usize)
    }

    fn lowest(&mut self, mut member: u32) -> u32 {
        while self.0[member as usize] != member {
            self.0[member as usize] = self.0[self.0[member as usize] as usize];
            member = self.0[member as usize];
        }
        member
    }
}
