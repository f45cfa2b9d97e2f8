//! Arithmetic on rows of `f32` that are padded to whole vectors, in whichever instructions the
//! processor turns out to have.

use pulp::Simd;

/// Rows are padded to a multiple of this, which every vector width in use divides.
pub(super) const LANES: usize = 8;

/// `output[to] = Σ input[from] · kernel[input.len() − 1 + to − from]`.
///
/// Several vectors of the output are summed at once, in registers, so that each waits less on its
/// own last addition.
#[inline(always)]
pub(super) fn convolve<S: Simd>(simd: S, output: &mut [f32], input: &[f32], kernel: &[f32]) {
    #[inline(always)]
    fn block<S: Simd, const N: usize>(
        simd: S,
        output: &mut [S::f32s],
        input: &[f32],
        kernel: &[f32],
    ) {
        let mut sums = [simd.splat_f32s(0.0); N];
        for (&value, weights) in input.iter().rev().zip(kernel.windows(N * S::F32_LANES)) {
            let (value, weights) = (simd.splat_f32s(value), S::as_simd_f32s(weights).0);
            for at in 0..N {
                sums[at] = simd.mul_add_e_f32s(value, weights[at], sums[at]);
            }
        }
        output.copy_from_slice(&sums);
    }
    const MAX_BLOCK: usize = 6;
    for (number, output) in S::as_mut_simd_f32s(output)
        .0
        .chunks_mut(MAX_BLOCK)
        .enumerate()
    {
        let kernel = &kernel[number * MAX_BLOCK * S::F32_LANES..];
        match output.len() {
            1 => block::<S, 1>(simd, output, input, kernel),
            2 => block::<S, 2>(simd, output, input, kernel),
            3 => block::<S, 3>(simd, output, input, kernel),
            4 => block::<S, 4>(simd, output, input, kernel),
            5 => block::<S, 5>(simd, output, input, kernel),
            _ => block::<S, MAX_BLOCK>(simd, output, input, kernel),
        }
    }
}

/// `output = a · b · scale`.
#[inline(always)]
pub(super) fn product<S: Simd>(simd: S, output: &mut [f32], a: &[f32], b: &[f32], scale: f32) {
    let inputs = S::as_simd_f32s(a).0.iter().zip(S::as_simd_f32s(b).0);
    for (output, (&a, &b)) in S::as_mut_simd_f32s(output).0.iter_mut().zip(inputs) {
        *output = simd.mul_f32s(simd.mul_f32s(a, simd.splat_f32s(scale)), b);
    }
}

/// `row = row · scale · other`.
#[inline(always)]
pub(super) fn multiply<S: Simd>(simd: S, row: &mut [f32], other: &[f32], scale: f32) {
    for (value, &other) in S::as_mut_simd_f32s(row)
        .0
        .iter_mut()
        .zip(S::as_simd_f32s(other).0)
    {
        *value = simd.mul_f32s(simd.mul_f32s(*value, simd.splat_f32s(scale)), other);
    }
}

/// `output = a.0 · a.1 + b.0 · b.1`.
#[inline(always)]
pub(super) fn mix<S: Simd>(simd: S, output: &mut [f32], a: (&[f32], f32), b: (&[f32], f32)) {
    let inputs = S::as_simd_f32s(a.0).0.iter().zip(S::as_simd_f32s(b.0).0);
    for (output, (&first, &second)) in S::as_mut_simd_f32s(output).0.iter_mut().zip(inputs) {
        *output = simd.mul_add_e_f32s(
            first,
            simd.splat_f32s(a.1),
            simd.mul_f32s(second, simd.splat_f32s(b.1)),
        );
    }
}

/// `row = row · scale + a · b`.
#[inline(always)]
pub(super) fn add_product<S: Simd>(simd: S, row: &mut [f32], scale: f32, a: &[f32], b: &[f32]) {
    let inputs = S::as_simd_f32s(a).0.iter().zip(S::as_simd_f32s(b).0);
    for (value, (&a, &b)) in S::as_mut_simd_f32s(row).0.iter_mut().zip(inputs) {
        *value = simd.mul_add_e_f32s(a, b, simd.mul_f32s(*value, simd.splat_f32s(scale)));
    }
}

#[inline(always)]
pub(super) fn sum<S: Simd>(simd: S, row: &[f32]) -> f32 {
    let mut sums = simd.splat_f32s(0.0);
    for &values in S::as_simd_f32s(row).0 {
        sums = simd.add_f32s(sums, values);
    }
    simd.reduce_sum_f32s(sums)
}
