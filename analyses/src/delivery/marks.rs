//! The headers by which CDNs give themselves away.

pub const CLOUDFRONT: &str = "Amazon CloudFront";

/// Fastly's servers name themselves here.
pub const SERVED_BY: &str = "x-served-by";

pub const BY_PRESENCE: [(&str, &str); 8] = [
    ("akamai-grn", "Akamai"),
    ("x-akamai-transformed", "Akamai"),
    ("x-amz-cf-id", CLOUDFRONT),
    ("x-azure-ref", "Azure Front Door"),
    ("cf-ray", "Cloudflare"),
    ("x-fastly-request-id", "Fastly"),
    ("x-hw", "Highwinds"),
    ("x-iinfo", "Imperva"),
];
