//! Writes HTML. Whatever it is given stays text.

pub struct Html(String);

impl Html {
    /// The page may load nothing, and run nothing.
    pub fn new(title: &str) -> Self {
        let mut html = Self(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n".to_owned(),
        );
        html.element("title", title);
        html.0 += concat!("<style>\n", include_str!("report.css"), "</style>\n<main>\n");
        html
    }

    pub fn element(&mut self, tag: &'static str, text: &str) {
        self.0 += &format!("<{tag}>{}</{tag}>\n", html_escape::encode_text(text));
    }

    /// Says `otherwise` if there are no items.
    pub fn list(&mut self, items: &[String], otherwise: &str) {
        if items.is_empty() {
            return self.element("p", otherwise);
        }
        self.0 += "<ul>\n";
        for item in items {
            self.element("li", item);
        }
        self.0 += "</ul>\n";
    }

    /// Pairs of a label and its value.
    pub fn facts(&mut self, facts: &[(&str, String)]) {
        self.0 += "<dl>\n";
        for (label, value) in facts {
            self.element("dt", label);
            self.element("dd", value);
        }
        self.0 += "</dl>\n";
    }

    /// Says `otherwise` if there are no rows.
    pub fn table<const N: usize>(
        &mut self,
        headings: [&str; N],
        rows: Vec<[String; N]>,
        otherwise: &str,
    ) {
        if rows.is_empty() {
            return self.element("p", otherwise);
        }
        self.0 += "<table>\n<thead>\n";
        self.row("th", &headings);
        self.0 += "</thead>\n<tbody>\n";
        for row in &rows {
            self.row("td", &row.each_ref().map(String::as_str));
        }
        self.0 += "</tbody>\n</table>\n";
    }

    fn row(&mut self, tag: &'static str, cells: &[&str]) {
        self.0 += "<tr>\n";
        for cell in cells {
            self.element(tag, cell);
        }
        self.0 += "</tr>\n";
    }

    pub fn finish(self) -> String {
        self.0 + "</main>\n</html>\n"
    }
}
