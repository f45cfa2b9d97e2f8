//! Large arrays that are the same type whether they are owned or lie in a mapped file.

use std::{
    ops::{Deref, DerefMut, Range},
    sync::Arc,
};

use bytemuck::Pod;
use memmap2::{Mmap, MmapMut};

#[cfg(target_endian = "big")]
compile_error!("saved arrays are little-endian and are used in place");

/// An immutable array that is cheap to clone.
#[derive(Clone)]
pub(crate) enum Array<T> {
    Owned(Arc<Vec<T>>),
    /// Bytes that are aligned for `T` and a whole number of them.
    Mapped(Arc<Mmap>, Range<usize>),
}

impl<T: Pod> Deref for Array<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match self {
            Self::Owned(values) => values,
            Self::Mapped(map, bytes) => bytemuck::cast_slice(&map[bytes.clone()]),
        }
    }
}

impl AsRef<[u8]> for Array<u8> {
    #[inline]
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl<T> From<Vec<T>> for Array<T> {
    fn from(values: Vec<T>) -> Self {
        Self::Owned(Arc::new(values))
    }
}

/// An array being filled. A large one gets huge pages, which spare random access most of its TLB
/// misses.
pub(crate) enum Buffer<T> {
    Small(Vec<T>),
    Large(MmapMut),
}

impl<T: Pod> Buffer<T> {
    pub fn zeroed(len: usize) -> Self {
        const LARGE: usize = 4 << 20;
        let bytes = len * size_of::<T>();
        let pages = (bytes >= LARGE).then(|| huge_pages(bytes).ok()).flatten();
        pages.map_or_else(|| Self::Small(bytemuck::zeroed_vec(len)), Self::Large)
    }

    pub fn freeze(self) -> Array<T> {
        match self {
            Self::Small(values) => values.into(),
            Self::Large(pages) => {
                let bytes = 0..pages.len();
                Array::Mapped(
                    Arc::new(
                        pages
                            .make_read_only()
                            .expect("our own pages can be protected"),
                    ),
                    bytes,
                )
            }
        }
    }
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match self {
            Self::Small(values) => values,
            Self::Large(pages) => bytemuck::cast_slice(pages),
        }
    }
}

impl<T: Pod> DerefMut for Buffer<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        match self {
            Self::Small(values) => values,
            Self::Large(pages) => bytemuck::cast_slice_mut(pages),
        }
    }
}

/// Zeroed memory, on huge pages where the system has them.
pub(crate) fn huge_pages(bytes: usize) -> std::io::Result<MmapMut> {
    let pages = MmapMut::map_anon(bytes)?;
    #[cfg(target_os = "linux")]
    let _only_a_hint = pages.advise(memmap2::Advice::HugePage);
    Ok(pages)
}

/// Asks the processor to fetch `values[index]` into its cache. Any index is allowed.
#[inline(always)]
#[allow(unsafe_code, unused_variables)]
pub(crate) fn prefetch<T>(values: &[T], index: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults and reads nothing into the program, whatever the address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(values.as_ptr().wrapping_add(index).cast());
    }
}
