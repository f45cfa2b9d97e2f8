//! What a language filter says of each word.

/// A set of roles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Role(u16);

impl Role {
    pub const NON_STARTER: Self = Self(1);
    pub const NON_ENDER: Self = Self(1 << 1);
    pub const FUNCTION: Self = Self::NON_STARTER.with(Self::NON_ENDER);
    pub const PROHIBITED: Self = Self(1 << 2);
    pub const IGNORED: Self = Self(1 << 3);
    pub const PUNCTUATION: Self = Self(1 << 4);
    pub const LINKING: Self = Self(1 << 5);
    pub const INTRODUCER: Self = Self(1 << 6);
    pub const GENERAL: Self = Self(1 << 7);
    pub const FOLLOWER: Self = Self(1 << 8);

    pub const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether it has any of these roles.
    #[inline]
    pub const fn is(self, any: Self) -> bool {
        self.0 & any.0 != 0
    }

    #[inline]
    pub const fn is_content(self) -> bool {
        !self.is(Self::FUNCTION)
    }
}
