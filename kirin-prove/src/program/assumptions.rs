//! Propagates what the proofs assume of each other, to a fixed point.
//!
//! A proof takes a name that the outside is shown, such as that of a function whose address is passed on, to mean the
//! same in both versions. If it has changed, that holds only as far as its own definition is proved. So each verdict is
//! weakened to the weakest that it depends on, until none changes. Proofs on a cycle may stand together: a first
//! difference would have to show in one of them before it could reach the others.

use rustc_hash::FxHashMap;

use super::judgement::Judgement;
use super::names::Name;

/// A judgement that may rest on others.
pub struct Verdict {
    pub judgement: Judgement,
    /// The changed names that a proof took to mean the same.
    pub assumes: Vec<Name>,
    /// On how many samples it held.
    pub samples: usize,
}

impl From<Judgement> for Verdict {
    fn from(judgement: Judgement) -> Self {
        Self { judgement, assumes: Vec::new(), samples: 0 }
    }
}

/// `verdicts` has the name of every definition, with `None` if that was not judged.
pub fn propagate(verdicts: &mut [(Name, Option<Verdict>)]) {
    let mut dependents: FxHashMap<Name, Vec<usize>> = FxHashMap::default();
    for (position, (_, verdict)) in verdicts.iter().enumerate() {
        for name in verdict.iter().flat_map(|verdict| &verdict.assumes) {
            dependents.entry(name.clone()).or_default().push(position);
        }
    }

    // Each name that is less than proved, with the bound up to which it is, if it is at all.
    let mut pending: Vec<(Name, Option<usize>)> = Vec::new();
    let mut undefined = dependents.clone();
    for (name, verdict) in verdicts.iter() {
        undefined.remove(name);
        match verdict.as_ref().map(|verdict| &verdict.judgement) {
            Some(Judgement::Proved) => {}
            Some(&Judgement::ProvedUpTo { trips }) => pending.push((name.clone(), Some(trips))),
            _ => pending.push((name.clone(), None)),
        }
    }
    pending.extend(undefined.into_keys().map(|name| (name, None)));

    while let Some((name, bound)) = pending.pop() {
        for &position in dependents.get(&name).into_iter().flatten() {
            let (own_name, Some(verdict)) = &mut verdicts[position] else { continue };
            verdict.judgement = match (&verdict.judgement, bound) {
                (Judgement::Proved, Some(trips)) => Judgement::ProvedUpTo { trips },
                (Judgement::Proved | Judgement::ProvedUpTo { .. }, None) => {
                    Judgement::not_proved(format!("it names `{name}`, which may differ"), verdict.samples)
                }
                _ => continue,
            };
            pending.push((own_name.clone(), bound));
        }
    }
}
