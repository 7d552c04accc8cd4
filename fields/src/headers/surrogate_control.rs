//! Surrogate-Control (Edge Architecture Specification §2.2).

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("surrogate-control")
    .structured(StructuredType::Dictionary)
    .with_members(list_parts)
    .checked_by(check, FINDINGS);

findings! {
    Mistake INVALID = "surrogate-control/invalid", spec("Edge Architecture §2.2", "https://www.w3.org/TR/edge-arch/"),
        "Surrogate-Control that is not a list of directives",
        "A CDN may skip the directive.";
}

fn check(value: &[u8], faults: &mut Faults) {
    // What follows a semicolon is the device that the directive is for.
    let is_directive = |text: &[u8]| {
        let (directive, mut devices) = parameterised(text);
        (is_token(directive.text()) || directive.is_spaced_parameter())
            && devices.all(|device| is_token(device.text()))
    };
    check_members(value, is_directive, INVALID, faults);
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            (r#"max-age=30+60;edge, content="ESI/1.0""#, &[]),
            ("public; max-age=60", &[INVALID]),
        ],
    );
}
