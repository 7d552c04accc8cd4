use crate::names::Form;
use crate::{Analyse, Field, Fields, Response, Table, Tally};

/// The commonest values of one field, or its commonest members.
pub(crate) struct Top {
    pub field: String,
    members: bool,
    population: String,
}

impl Top {
    pub fn new(field: String, members: bool) -> Self {
        Self {
            population: format!("responses with {field}"),
            field,
            members,
        }
    }

    fn count_members(&self, field: Field<'_>, tally: &mut Tally) {
        for member in field.members() {
            // The name of `br;q=1` or `cdn; hit` is what comes before the parameters.
            let text = member.text();
            let head = text.split(|&byte| byte == b';').next().unwrap_or(text);
            match crate::Member::new(head).name() {
                Some(name) => tally.count(&self.field, name),
                None => tally.count(&self.field, head.trim_ascii()),
            };
        }
    }
}

impl Analyse for Top {
    fn interesting(&self) -> Fields {
        Fields::from([self.field.as_str()])
    }

    fn analyse(&self, response: &Response, tally: &mut Tally) {
        let field = response.field(&self.field);
        let Some(value) = field.raw() else {
            return;
        };
        tally.among(&self.population);
        if Form::of(field.name()) == Form::Cookies {
            for line in field.lines() {
                let name = line.split(|byte| b"=;".contains(byte)).next();
                let name = name.filter(|_| self.members).map(<[u8]>::trim_ascii);
                tally.count(&self.field, name.unwrap_or(line));
            }
        } else if self.members && field.members().next().is_some() {
            self.count_members(field, tally);
        } else {
            tally.count(&self.field, value);
        }
    }

    fn title(&self) -> String {
        let what = if self.members { "members" } else { "values" };
        format!("Commonest {what} of {}", self.field)
    }

    fn tables(&self) -> Vec<Table> {
        vec![Table::new(&self.field, &self.title()).of(&self.population)]
    }
}
