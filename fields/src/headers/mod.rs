//! One module for each header, with its grammar, parts, findings and cases.

use crate::Header;

macro_rules! headers {
    ($($module:ident)*) => {
        $(pub mod $module;)*
        /// Every known header.
        pub static ALL: &[&Header] = &[$(&$module::HEADER),*];
    };
}

headers! {
    age
    etag
    vary
}
