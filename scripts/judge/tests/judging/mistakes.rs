//! Wrong solutions: a problem's reference, with one piece of text replaced.

pub struct Mistake {
    pub problem: &'static str,
    pub kind: &'static str,
    pub right: &'static str,
    pub wrong: &'static str,
}

const fn mistake(
    problem: &'static str,
    kind: &'static str,
    right: &'static str,
    wrong: &'static str,
) -> Mistake {
    Mistake {
        problem,
        kind,
        right,
        wrong,
    }
}

const Q1: &str = "q1";
const Z: &str = "z1074";
const DRAGON: &str = "dragon15685";

#[rustfmt::skip]
pub const MISTAKES: &[Mistake] = &[
    mistake(Q1, "32-bit side", "i64 = 1 << depth", "i64 = (1u32 << (depth % 32)).into()"),
    mistake(Q1, "32-bit x", "column + x", "column + x as i32 as i64"),
    mistake(Q1, "32-bit y", "row - y", "row - y as i32 as i64"),
    mistake(Q1, "floating point", "column + x", "column + x as f32 as i64"),
    mistake(Q1, "buffer one short", "path.chars()", "path.chars().take(49)"),
    mistake(Q1, "refuses the left edge", "column < 0", "column <= 0"),
    mistake(Q1, "refuses the right edge", "column >= side", "column >= side - 1"),
    mistake(Q1, "refuses the top edge", "row < 0", "row <= 0"),
    mistake(Q1, "refuses the bottom edge", "row >= side", "row >= side - 1"),
    mistake(Q1, "passes the left edge", "column < 0", "column < -1"),
    mistake(Q1, "passes the right edge", "column >= side", "column > side"),
    mistake(Q1, "passes the top edge", "row < 0", "row < -1"),
    mistake(Q1, "passes the bottom edge", "row >= side", "row > side"),
    mistake(Q1, "wraps round", "column + x", "(column + x).rem_euclid(side)"),
    mistake(Q1, "y downward", "row - y", "row + y"),

    mistake(Z, "row and column swapped", "[depth, row, column]", "[depth, column, row]"),
    mistake(Z, "visits every cell", "quarters * half * half", "(0..quarters * half * half).map(|_| 7 / std::hint::black_box(7)).sum::<u64>()"),
    mistake(Z, "too few levels", "column, 1 << depth", "column, 1 << depth.min(14)"),
    mistake(Z, "lost precision", "column, 1 << depth)", "column, 1 << depth) as f32 as u64"),
    mistake(Z, "> at a row's half line", "row >= half", "row > half"),
    mistake(Z, "> at a column's half line", "column >= half", "column > half"),

    mistake(DRAGON, "x and y swapped", "(line[0], line[1])", "(line[1], line[0])"),
    mistake(DRAGON, "wrong turn", "(end_x - dy, end_y + dx)", "(end_x + dy, end_y - dx)"),
    mistake(DRAGON, "first point unmarked", "    points\n}", "    points.split_off(1)\n}"),
    mistake(DRAGON, "last point unmarked", "    points\n}", "    points.pop(); points\n}"),
    mistake(DRAGON, "edges, not corners", "other_corners.iter().all(|corner| marked.contains(corner))", BY_EDGES),
    mistake(DRAGON, "left column dropped", "other_corners.iter()", "x > 0 && other_corners.iter()"),
    mistake(DRAGON, "right column dropped", "other_corners.iter()", "x < 99 && other_corners.iter()"),
    mistake(DRAGON, "top row dropped", "other_corners.iter()", "y > 0 && other_corners.iter()"),
    mistake(DRAGON, "bottom row dropped", "other_corners.iter()", "y < 99 && other_corners.iter()"),
    mistake(DRAGON, "room for 19 curves", ".chunks(4)", ".chunks(4).take(19)"),
    mistake(DRAGON, "room for generation 9", "0..generation", "0..generation.min(9)"),
    mistake(DRAGON, "room for 1024 points", "    points\n}", "    points.truncate(1024); points\n}"),
];

const BY_EDGES: &str = "{
    let [right, below, far] = other_corners;
    let curves: Vec<_> = numbers[1..].chunks(4).map(|it| curve((it[0], it[1]), it[2], it[3])).collect();
    let is_drawn = |(a, b)| curves.iter().flat_map(|it| it.windows(2)).any(|it| it == [a, b] || it == [b, a]);
    [((x, y), right), ((x, y), below), (right, far), (below, far)].into_iter().all(is_drawn)
}";
