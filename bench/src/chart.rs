//! Figures as a bar chart.

/// A greater speed-up is cut off, so that the rest can be told apart.
const LONGEST_SPEED_UP: f64 = 6.0;

pub fn speed_ups(rows: &[(&str, f64)]) -> String {
    bars(rows, "×", LONGEST_SPEED_UP, Some("the fastest peer"))
}

pub fn milliseconds(rows: &[(&str, f64)]) -> String {
    bars(rows, " ms", f64::INFINITY, None)
}

/// `parity` names a line at 1.
fn bars(rows: &[(&str, f64)], unit: &str, longest: f64, parity: Option<&str>) -> String {
    let scale = 380.0 / rows.iter().map(|&(_, value)| value.min(longest)).fold(1.0, f64::max);
    let height = 22 * rows.len() + 36;
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='600' height='{height}' \
         font-family='sans-serif' font-size='13'>\n\
         <rect width='100%' height='100%' fill='white'/>\n"
    );
    for (row, (name, value)) in rows.iter().enumerate() {
        let (top, base, width) = (22 * row + 10, 22 * row + 23, value.min(longest) * scale);
        svg += &format!(
            "<text x='132' y='{base}' text-anchor='end'>{name}</text>\
             <rect x='140' y='{top}' width='{width:.0}' height='17' fill='#3572a5'/>\
             <text x='{:.0}' y='{base}'>{value:.1}{unit}</text>\n",
            146.0 + width
        );
    }
    if let Some(name) = parity {
        let (x, foot, label) = (140.0 + scale, height - 24, height - 8);
        svg += &format!(
            "<path d='M{x:.0} 4V{foot}' stroke='#c33' stroke-width='2'/>\
             <text x='{x:.0}' y='{label}' text-anchor='middle' fill='#c33'>{name}</text>\n"
        );
    }
    svg + "</svg>\n"
}
