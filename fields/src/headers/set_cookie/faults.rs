//! What can be wrong with one Set-Cookie line.

use crate::prelude::*;

/// A section of the draft that replaces RFC 6265.
#[macro_export]
#[doc(hidden)]
macro_rules! rfc6265bis {
    ($section:literal) => {
        $crate::spec(
            concat!("RFC 6265bis §", $section),
            concat!(
                "https://datatracker.ietf.org/doc/html/draft-ietf-httpbis-rfc6265bis-22#section-",
                $section
            ),
        )
    };
}

/// The specification of `Partitioned`.
pub const CHIPS: Reference = spec(
    "CHIPS",
    "https://datatracker.ietf.org/doc/html/draft-cutler-httpbis-partitioned-cookies",
);
/// The specification of the prefixes `__Http-` and `__Host-Http-`.
pub const LAYERED_COOKIES: Reference = spec(
    "Layered cookies §4.1.3",
    "https://datatracker.ietf.org/doc/html/draft-ietf-httpbis-layered-cookies-02#section-4.1.3",
);

pub(super) const ALL: &[&Finding] = FINDINGS;

findings! {
    Mistake EMPTY = "set-cookie/empty", rfc6265bis!("5.7"),
        "Set-Cookie with neither name nor value",
        "A browser ignores a cookie with neither name nor value.";
    Mistake TOO_LARGE = "set-cookie/too-large", rfc6265bis!("5.6"),
        "Set-Cookie over 4,096 bytes",
        "A browser ignores a cookie whose name and value pass 4,096 bytes.";
    Mistake CONTROL_CHARACTER = "set-cookie/control-character", rfc6265bis!("5.6"),
        "Set-Cookie with a control character",
        "A browser ignores a line with a control character.";
    Mistake SAMESITE_NONE_WITHOUT_SECURE = "set-cookie/samesite-none-without-secure", rfc6265bis!("5.7"),
        "Set-Cookie with SameSite=None but not Secure",
        "A browser ignores a cookie with SameSite=None unless it is Secure.";
    Mistake PARTITIONED_WITHOUT_SECURE = "set-cookie/partitioned-without-secure", CHIPS,
        "Set-Cookie with Partitioned but not Secure",
        "A browser ignores a Partitioned cookie unless it is Secure.";
    Mistake SECURE_PREFIX_WITHOUT_SECURE = "set-cookie/secure-prefix-without-secure", rfc6265bis!("4.1.3.1"),
        "Set-Cookie with a __Secure- name but not Secure",
        "A browser ignores a __Secure- cookie unless it is Secure.";
    Mistake HOST_PREFIX_WITHOUT_SECURE = "set-cookie/host-prefix-without-secure", rfc6265bis!("4.1.3.2"),
        "Set-Cookie with a __Host- name but not Secure",
        "A browser ignores a __Host- cookie unless it is Secure.";
    Mistake HOST_PREFIX_WITH_DOMAIN = "set-cookie/host-prefix-with-domain", rfc6265bis!("4.1.3.2"),
        "Set-Cookie with a __Host- name and a Domain",
        "A browser ignores a __Host- cookie that has a Domain.";
    Mistake HOST_PREFIX_WITHOUT_ROOT_PATH = "set-cookie/host-prefix-without-root-path", rfc6265bis!("4.1.3.2"),
        "Set-Cookie with a __Host- name but not Path=/",
        "A browser ignores a __Host- cookie unless it has Path=/.";
    Mistake HTTP_PREFIX_WITHOUT_SECURE = "set-cookie/http-prefix-without-secure", LAYERED_COOKIES,
        "Set-Cookie with an __Http- name but not Secure",
        "A browser ignores an __Http- cookie unless it is Secure.";
    Mistake HTTP_PREFIX_WITHOUT_HTTPONLY = "set-cookie/http-prefix-without-httponly", LAYERED_COOKIES,
        "Set-Cookie with an __Http- or __Host-Http- name but not HttpOnly",
        "A browser ignores a cookie with either prefix unless it is HttpOnly.";
    Warning COMMA_JOINED = "set-cookie/comma-joined", rfc6265bis!("3"),
        "Set-Cookie with several cookies on one line",
        "The line seems to hold several cookies, which a browser would read as one; it is not judged further.";
    Mistake INVALID_EXPIRES = "set-cookie/invalid-expires", rfc6265bis!("5.6.1"),
        "Set-Cookie with an Expires that is no date",
        "The date cannot be read, so a browser ignores the attribute.";
    Mistake INVALID_MAX_AGE = "set-cookie/invalid-max-age", rfc6265bis!("5.6.2"),
        "Set-Cookie with a Max-Age that is no number",
        "The lifetime is not a whole number, so a browser ignores the attribute.";
    Warning INVALID_PATH = "set-cookie/invalid-path", rfc6265bis!("5.6.4"),
        "Set-Cookie with a Path that does not begin with /",
        "Path does not begin with /, so a browser uses the request's directory.";
    Mistake INVALID_SAMESITE = "set-cookie/invalid-samesite", rfc6265bis!("5.6.7"),
        "Set-Cookie with an unknown SameSite",
        "The value is not Strict, Lax or None, so the browser's default applies.";
    Mistake FLAG_SET_TO_FALSE = "set-cookie/flag-set-to-false", rfc6265bis!("5.6.5"),
        "Set-Cookie with a flag set to false",
        "Secure, HttpOnly and Partitioned apply whatever their value, even false.";
    Mistake ATTRIBUTE_TOO_LONG = "set-cookie/attribute-too-long", rfc6265bis!("5.6"),
        "Set-Cookie with an attribute over 1,024 bytes",
        "A browser ignores an attribute whose value passes 1,024 bytes.";
    Warning MISSPELT_ATTRIBUTE = "set-cookie/misspelt-attribute", rfc6265bis!("5.6"),
        "Set-Cookie with a misspelt attribute",
        "A browser ignores the attribute, so the one meant has no effect.";
    Warning UNKNOWN_ATTRIBUTE = "set-cookie/unknown-attribute", rfc6265bis!("5.6"),
        "Set-Cookie with an unknown attribute",
        "A browser ignores the attribute, which may be a second cookie or the rest of a value.";
    Warning OBSOLETE_ATTRIBUTE = "set-cookie/obsolete-attribute", rfc6265bis!("5.6"),
        "Set-Cookie with an obsolete attribute",
        "A browser ignores Version, Comment and the other attributes of RFC 2109 and RFC 2965.";
    Warning REPEATED_ATTRIBUTE = "set-cookie/repeated-attribute", rfc6265bis!("5.7"),
        "Set-Cookie with an attribute twice",
        "A browser uses the last attribute of a name.";
    Warning NO_NAME = "set-cookie/no-name", rfc6265bis!("5.6"),
        "Set-Cookie without a name",
        "A browser takes all of the text as a value, and sends it back without a name.";
    Warning EMPTY_DOMAIN = "set-cookie/empty-domain", rfc6265bis!("5.6.3"),
        "Set-Cookie with an empty Domain",
        "A browser sends the cookie only to the host that set it.";
    Info UNUSUAL_MAX_AGE = "set-cookie/unusual-max-age", rfc6265bis!("5.6.2"),
        "Set-Cookie with a minus sign or a leading zero in Max-Age",
        "A server should not write these, but a browser reads the number, and deletes the cookie if it is negative.";
    Info PRIORITY = "set-cookie/priority", rfc6265bis!("5.6"),
        "Set-Cookie with Priority",
        "Only Chromium knows the attribute, and other browsers ignore it.";
    Info NOT_SECURE = "set-cookie/not-secure", rfc6265bis!("4.1.2.5"),
        "Set-Cookie without Secure",
        "A browser sends the cookie over plain HTTP too.";
}
