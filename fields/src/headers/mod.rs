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
    accept_ch
    accept_ch_lifetime
    accept_encoding
    accept_patch
    accept_post
    accept_query
    accept_ranges
    access_control_allow_credentials
    access_control_allow_headers
    access_control_allow_methods
    access_control_allow_origin
    access_control_expose_headers
    access_control_max_age
    activate_storage_access
    age
    allow
    alt_svc
    alternate_protocol
    authentication_info
    cache_group_invalidation
    cache_groups
    cache_status
    cdn_cache_control
    clear_site_data
    connection
    content_digest
    content_disposition
    content_encoding
    content_language
    content_length
    content_location
    content_md5
    content_range
    content_transfer_encoding
    content_type
    critical_ch
    date
    deprecation
    document_policy
    etag
    expect_ct
    expires
    keep_alive
    last_modified
    link
    link_template
    location
    memento_datetime
    mime_version
    nel
    no_vary_search
    origin_agent_cluster
    p3p
    pragma
    preference_applied
    priority
    proxy_authenticate
    proxy_authentication_info
    proxy_status
    public_key_pins
    public_key_pins_report_only
    refresh
    report_to
    reporting_endpoints
    repr_digest
    retry_after
    sec_websocket_accept
    server
    server_timing
    signature
    signature_input
    speculation_rules
    sunset
    surrogate_control
    tcn
    timing_allow_origin
    trailer
    transfer_encoding
    upgrade
    use_as_dictionary
    vary
    via
    warning
    www_authenticate
    x_cache
    x_content_security_policy
    x_dns_prefetch_control
    x_download_options
    x_permitted_cross_domain_policies
    x_powered_by
    x_robots_tag
    x_ua_compatible
    x_webkit_csp
    x_xss_protection
}
