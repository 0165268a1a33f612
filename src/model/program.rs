//! Linear and integer programs, which both the game's fitting scripts and the plain fitter pose.

use microlp::{ComparisonOp, OptimizationDirection, Problem, SolveOptions};

use crate::base::limits;

/// The least and the most that a quantity may be. Either may be infinite.
pub(crate) type Bounds = (f64, f64);

/// The values to be found are its columns, and the sums of them that must stay within bounds are its rows.
#[derive(Clone, Debug, Default)]
pub(crate) struct Program {
    pub maximises: bool,
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Column {
    /// What one unit adds to the objective.
    pub worth: f64,
    pub bounds: Bounds,
    pub is_whole: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Row {
    /// Each column in the sum, by its index, with its factor.
    pub terms: Vec<(usize, f64)>,
    pub bounds: Bounds,
}

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub(crate) enum Unsolved {
    #[error("no values meet all the bounds")]
    Infeasible,
    #[error("the objective has no limit")]
    Unbounded,
    #[error("the solver gave up")]
    TooHard,
}

impl Row {
    pub fn at_most(most: f64, terms: impl IntoIterator<Item = (usize, f64)>) -> Self {
        Self { terms: terms.into_iter().collect(), bounds: (f64::NEG_INFINITY, most) }
    }

    pub fn value(&self, values: &[f64]) -> f64 {
        self.terms.iter().map(|&(column, factor)| factor * values[column]).sum()
    }
}

impl Program {
    pub fn objective(&self, values: &[f64]) -> f64 {
        self.columns.iter().zip(values).map(|(column, value)| column.worth * value).sum()
    }

    /// The best value for each column. At the limits of the solver, it is the best that has been found.
    pub fn solve(&self) -> Result<Vec<f64>, Unsolved> {
        /// A factor below this is left over from subtracting equal numbers, and would only upset the solver.
        const NOISE: f64 = 1e-9;
        let direction = if self.maximises { OptimizationDirection::Maximize } else { OptimizationDirection::Minimize };
        let mut problem = Problem::new(direction);
        let mut add = |&Column { worth, bounds: (least, most), is_whole }: &Column| match is_whole {
            true => problem.add_integer_var(worth, (least, most)),
            false => problem.add_var(worth, (least, most)),
        };
        let variables = Vec::from_iter(self.columns.iter().map(&mut add));
        for Row { terms, bounds: (least, most) } in &self.rows {
            let terms = terms.iter().filter(|(_, factor)| factor.abs() > NOISE);
            let sum = Vec::from_iter(terms.map(|&(column, factor)| (variables[column], factor)));
            for (comparison, bound) in [(ComparisonOp::Ge, *least), (ComparisonOp::Le, *most)] {
                if bound.is_finite() {
                    problem.add_constraint(&sum[..], comparison, bound);
                }
            }
        }
        let mut options = SolveOptions::default();
        (options.node_limit, options.time_limit) = (Some(limits::SOLVER_BRANCHES), Some(limits::SOLVER_TIME));
        let solution = match problem.solve_with(options) {
            Ok(outcome) => outcome.into_solution().map_err(|_| Unsolved::TooHard)?,
            Err(microlp::Error::Infeasible) => return Err(Unsolved::Infeasible),
            Err(microlp::Error::Unbounded) => return Err(Unsolved::Unbounded),
            Err(_) => return Err(Unsolved::TooHard),
        };
        let value = |(variable, column): (_, &Column)| {
            let value = solution.var_value(variable);
            if column.is_whole { value.round() } else { value }
        };
        Ok(variables.into_iter().zip(&self.columns).map(value).collect())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    const SLOTS: usize = 4;
    const OUTFITS: usize = 4;

    proptest! {
        #![proptest_config(seeded(200))]

        /// The programs have the shape of a ship's: one outfit at most in each slot, within two shared limits.
        #[test]
        fn no_choice_beats_the_solvers(
            offers in prop::collection::vec([-5.0..50.0, -10.0..40.0, 0.0..40.0], SLOTS * OUTFITS),
            most in [-15.0..80.0, 0.0..80.0],
        ) {
            let column = |offer: &[f64; 3]| Column { worth: offer[0], bounds: (0.0, 1.0), is_whole: true };
            let shared = (0..2).map(|it| Row::at_most(most[it], offers.iter().map(|offer| offer[it + 1]).enumerate()));
            let of_slot = |slot| Row::at_most(1.0, (slot * OUTFITS..(slot + 1) * OUTFITS).map(|column| (column, 1.0)));
            let rows = shared.chain((0..SLOTS).map(of_slot)).collect();
            let program = Program { maximises: true, columns: offers.iter().map(column).collect(), rows };

            let is_allowed = |values: &Vec<f64>| program.rows.iter().all(|row| row.value(values) <= row.bounds.1 + 1e-6);
            let choice = |number: usize| {
                let chosen = |slot: usize| number / (OUTFITS + 1).pow(slot as u32) % (OUTFITS + 1);
                Vec::from_iter((0..offers.len()).map(|column| f64::from(chosen(column / OUTFITS) == column % OUTFITS)))
            };
            let all = (0..(OUTFITS + 1).pow(SLOTS as u32)).map(choice).filter(is_allowed);
            match (program.solve(), all.map(|values| program.objective(&values)).reduce(f64::max)) {
                (Ok(values), Some(best)) => prop_assert!(is_allowed(&values) && program.objective(&values) > best - 1e-6),
                (solved, best) => prop_assert_eq!((solved, best), (Err(Unsolved::Infeasible), None)),
            }
        }
    }
}
