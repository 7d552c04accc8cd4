//! The named parts of a value, which expressions such as `cache-control.max-age` read.

use crate::syntax::lower;

/// What a part is to its header.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A member or directive. It is in `members(F)`, and is `F.name`.
    Member,
    /// A parameter or attribute. It is in `params(F)`, and is `F.name`.
    Parameter,
    /// A member whose name is the sender's own, such as a cookie. It is only in `members(F)`, so
    /// that a cookie called `path` is not taken for the attribute.
    Entry,
    /// A piece that the grammar names, such as a Content-Range's `length`. It is only `F.name`.
    Piece,
}

/// One named part of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part<'a> {
    /// What the part is to its header.
    pub role: Role,
    /// In lower case, except for an [entry](Role::Entry).
    pub name: &'a [u8],
    /// Without quotes and escapes. It is empty if there is no argument.
    pub value: &'a [u8],
}

impl Part<'_> {
    /// Whether this is `F.name`, where `name` is in lower case.
    pub fn is(&self, name: &[u8]) -> bool {
        self.role != Role::Entry && self.name == name
    }

    /// Whether this is in `members(F)`.
    pub fn is_member(&self) -> bool {
        matches!(self.role, Role::Member | Role::Entry)
    }
}

/// Receives the parts that a header's grammar finds.
pub struct Parts<'a>(pub(crate) &'a mut dyn FnMut(Part<'_>));

impl Parts<'_> {
    /// Gives a [member](Role::Member).
    pub fn member(&mut self, name: &[u8], value: &[u8]) {
        self.give(Role::Member, &lower(name), value);
    }

    /// Gives a [parameter](Role::Parameter).
    pub fn parameter(&mut self, name: &[u8], value: &[u8]) {
        self.give(Role::Parameter, &lower(name), value);
    }

    /// Gives an [entry](Role::Entry).
    pub fn entry(&mut self, name: &[u8]) {
        self.give(Role::Entry, name, b"");
    }

    /// Gives a [piece](Role::Piece).
    pub fn piece(&mut self, name: &str, value: &[u8]) {
        self.give(Role::Piece, name.as_bytes(), value);
    }

    fn give(&mut self, role: Role, name: &[u8], value: &[u8]) {
        (self.0)(Part { role, name, value });
    }
}
