//! Responses that set a cookie and that a shared cache may store.

use headcount_fields::freshness::Cache;
use headcount_fields::rules::caching::cookie_risk;
use headcount_fields::syntax::lists;
use headcount_runner::{Field, Part, Response, Tally};

use super::judged::Judged;
use super::tables::{SET_COOKIE, WITH_COOKIE};
use crate::text::whole;

pub fn part() -> Part<'static> {
    Part::new(Judged::fields_with_dates().and(["vary"]), count).only_with("set-cookie")
}

fn count(response: &Response, tally: &mut Tally) {
    let Ok(judged) = Judged::of(response) else {
        return;
    };
    let vary = response.field("vary");
    let has_star = |vary: Field<'_>| whole(vary).is_some_and(|value| lists(value, "*"));
    let lifetime = |source| judged.lifetime(source, response);
    let risk = cookie_risk(&judged.0, *vary.cached(has_star), lifetime);
    let why_safe = || match judged.source(Cache::Shared).is_stored() {
        true => "withheld",
        false => "not stored",
    };
    tally.per_name(vary, risk.ok_or_else(why_safe), |_, risk, tally| {
        tally.among(WITH_COOKIE);
        match risk {
            Ok(finding) => tally.count_finding(SET_COOKIE, finding),
            Err(why_safe) => tally.count(SET_COOKIE, why_safe),
        };
    });
}
