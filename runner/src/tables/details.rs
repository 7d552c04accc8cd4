//! A row's sum, percentiles, samples and labels, which follow it among the counts.

use headcount_report::{Number, Percentiles, Row, Text};

use crate::count::{Kind, offer};

const SAMPLES: usize = 10;
const LABELS: usize = 8;

#[derive(Default)]
pub(super) struct Details {
    observations: u64,
    /// Values come in ascending order. This many observations have passed.
    passed: u64,
}

impl Details {
    pub fn add(&mut self, row: &mut Row, kind: Kind, detail: &[u8], amount: u64) {
        match kind {
            Kind::Sum => row.sum = Some(Number::Integer(amount.into())),
            Kind::Observations => (self.observations, self.passed) = (amount, 0),
            Kind::Value => {
                let value = i64::from_be_bytes(detail.try_into().unwrap_or_default()) ^ i64::MIN;
                self.observe(row.percentiles.get_or_insert_default(), value, amount);
            }
            Kind::Sample => offer(&mut row.samples, SAMPLES, detail, amount),
            Kind::Label => {
                let mut parts = detail.splitn(2, |&byte| byte == 0);
                let name = String::from_utf8_lossy(parts.next().unwrap_or_default());
                let is_new = row.labels.iter().all(|(other, _)| *other != name);
                if is_new && row.labels.len() < LABELS {
                    let value = Text::from(parts.next().unwrap_or_default());
                    row.labels.push((name.into(), value));
                }
            }
            Kind::Totals | Kind::Population | Kind::Row => {}
        }
    }

    /// By nearest rank, the pth percentile is the value at rank ⌈p × n ÷ 100⌉.
    fn observe(&mut self, at: &mut Percentiles, value: i64, times: u64) {
        let percentiles = [
            (0, &mut at.min),
            (10, &mut at.p10),
            (25, &mut at.p25),
            (50, &mut at.p50),
            (75, &mut at.p75),
            (90, &mut at.p90),
            (99, &mut at.p99),
            (100, &mut at.max),
        ];
        for (percent, percentile) in percentiles {
            let rank = (u128::from(self.observations) * percent)
                .div_ceil(100)
                .max(1);
            if rank > u128::from(self.passed) {
                *percentile = value.into();
            }
        }
        self.passed = self.passed.saturating_add(times);
    }
}
