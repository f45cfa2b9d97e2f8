//! Large arrays that are the same type whether they are owned or lie in a mapped file.

use std::{
    fmt,
    ops::{Deref, DerefMut, Range},
    sync::Arc,
};

use bytemuck::Pod;
use memmap2::{Mmap, MmapMut};

#[cfg(target_endian = "big")]
compile_error!("saved arrays are little-endian and are used in place");

/// An immutable array that is cheap to clone. It is used as a slice.
#[derive(Clone)]
pub struct Array<T>(Storage<T>);

#[derive(Clone)]
enum Storage<T> {
    Owned(Arc<Vec<T>>),
    Mapped(Arc<Mmap>, Range<usize>),
}

impl<T> Array<T> {
    /// `bytes` must be aligned for `T`, and a whole number of them.
    pub(crate) fn mapped(map: Arc<Mmap>, bytes: Range<usize>) -> Self {
        Self(Storage::Mapped(map, bytes))
    }
}

impl<T: Pod> Array<T> {
    /// The same values in a temporary file without a name, whose pages the system can drop and
    /// read again. If there is no room for one, they stay in memory.
    #[allow(unsafe_code)]
    pub fn spilled(self) -> Self {
        let bytes: &[u8] = bytemuck::cast_slice(&self);
        let map = tempfile::tempfile().and_then(|mut file| {
            std::io::Write::write_all(&mut file, bytes)?;
            // SAFETY: nobody else can open the file, and it is not written again.
            unsafe { Mmap::map(&file) }
        });
        let len = bytes.len();
        map.map_or(self, |map| Self::mapped(Arc::new(map), 0..len))
    }
}

impl<T: Pod> Deref for Array<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match &self.0 {
            Storage::Owned(values) => values,
            Storage::Mapped(map, bytes) => bytemuck::cast_slice(&map[bytes.clone()]),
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
        Self(Storage::Owned(Arc::new(values)))
    }
}

impl<T: Pod> fmt::Debug for Array<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Array").field("len", &self.len()).finish()
    }
}

/// An array being filled. A large one gets huge pages, which spare random access most of its TLB
/// misses.
pub struct Buffer<T>(Memory<T>);

enum Memory<T> {
    Small(Vec<T>),
    Large(MmapMut),
}

impl<T: Pod> Buffer<T> {
    /// `len` zeros.
    pub fn zeroed(len: usize) -> Self {
        const LARGE: usize = 4 << 20;
        let bytes = len * size_of::<T>();
        if bytes >= LARGE
            && let Ok(pages) = huge_pages(bytes)
        {
            return Self(Memory::Large(pages));
        }
        // Where memory has run out, this ends as any other allocation would.
        let values = bytemuck::try_zeroed_vec(len).unwrap_or_else(|()| vec![T::zeroed(); len]);
        Self(Memory::Small(values))
    }

    /// The finished array, with no copying.
    pub fn freeze(self) -> Array<T> {
        match self.0 {
            Memory::Small(values) => values.into(),
            Memory::Large(pages) => {
                let bytes = 0..pages.len();
                let pages = pages
                    .make_read_only()
                    .expect("our own pages can be protected");
                Array::mapped(Arc::new(pages), bytes)
            }
        }
    }
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match &self.0 {
            Memory::Small(values) => values,
            Memory::Large(pages) => bytemuck::cast_slice(pages),
        }
    }
}

impl<T: Pod> DerefMut for Buffer<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        match &mut self.0 {
            Memory::Small(values) => values,
            Memory::Large(pages) => bytemuck::cast_slice_mut(pages),
        }
    }
}

impl<T: Pod> fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Buffer").field("len", &self.len()).finish()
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
pub fn prefetch<T>(values: &[T], index: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults and reads nothing into the program, whatever the address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(values.as_ptr().wrapping_add(index).cast());
    }
}
