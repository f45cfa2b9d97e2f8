//! Minimising a smooth convex function by limited-memory BFGS (Liu and Nocedal 1989).

use std::collections::VecDeque;

use lexometry_base::Monitor;
use ndarray::Array1;

use crate::Result;

type Vector = Array1<f64>;

/// How many past steps stand in for the Hessian.
const MEMORY: usize = 10;
/// The share of the decrease that the slope promises which a step must deliver (Armijo's rule).
const SUFFICIENT: f64 = 1e-4;
/// How often a step is halved before rounding is taken to have stopped all progress.
const MAX_HALVINGS: i32 = 30;
/// The search ends when a step lowers the function by less than this share of it.
const TOLERANCE: f64 = 1e-8;

/// The minimum of `function`, which gives its value and gradient, starting from zero.
pub(super) fn minimise(
    dimensions: usize,
    function: impl Fn(&Vector) -> (f64, Vector),
    max_iterations: usize,
    monitor: &Monitor,
) -> Result<Vector> {
    let mut point = Vector::zeros(dimensions);
    let (mut value, mut gradient) = function(&point);
    let mut history = VecDeque::new();
    for iteration in 0..max_iterations {
        monitor.report("fitting", iteration, max_iterations)?;
        let direction = direction(&gradient, &history);
        let slope = direction.dot(&gradient);
        let Some(next) = line_search(&function, &point, value, &direction, slope) else {
            break;
        };
        point += &next.step;
        let change = &next.gradient - &gradient;
        let curvature = next.step.dot(&change);
        if value - next.value <= TOLERANCE * value.abs() || curvature <= 0.0 {
            break;
        }
        history.push_front(Past {
            step: next.step,
            change,
            curvature,
        });
        history.truncate(MEMORY);
        value = next.value;
        gradient = next.gradient;
    }
    Ok(point)
}

/// A step, with the value and the gradient at its end.
struct Descent {
    step: Vector,
    value: f64,
    gradient: Vector,
}

/// Halves the step along `direction` until it lowers the function enough from its `value` at
/// `point`.
fn line_search(
    function: impl Fn(&Vector) -> (f64, Vector),
    point: &Vector,
    value: f64,
    direction: &Vector,
    slope: f64,
) -> Option<Descent> {
    for halvings in 0..MAX_HALVINGS {
        let length = 0.5f64.powi(halvings);
        let step = direction * length;
        let (lower, gradient) = function(&(point + &step));
        if lower <= value + SUFFICIENT * length * slope {
            return Some(Descent {
                step,
                value: lower,
                gradient,
            });
        }
    }
    None
}

/// A past step, the change of the gradient over it, and their dot product.
struct Past {
    step: Vector,
    change: Vector,
    curvature: f64,
}

/// The Newton step that the `history`, newest first, suggests: Nocedal's two-loop recursion.
fn direction(gradient: &Vector, history: &VecDeque<Past>) -> Vector {
    let mut direction = -gradient;
    let mut shares = Vec::new();
    for past in history {
        let share = past.step.dot(&direction) / past.curvature;
        direction.scaled_add(-share, &past.change);
        shares.push(share);
    }
    if let Some(latest) = history.front() {
        direction *= latest.curvature / latest.change.dot(&latest.change);
    }
    for (past, share) in history.iter().zip(shares).rev() {
        let correction = share - past.change.dot(&direction) / past.curvature;
        direction.scaled_add(correction, &past.step);
    }
    direction
}
