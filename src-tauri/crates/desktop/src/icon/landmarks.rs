//! The landmarks, as SVG paths on a tile of 64 by 64. Edges at multiples of 4 stay sharp at 16 pixels.

/// One coat of paint. Later ones cover earlier ones.
#[derive(Debug, Clone, Copy)]
pub enum Coat {
    Body(&'static str),
    /// A line in the body's colour, 4 wide.
    Line(&'static str),
    /// Halfway between the body and the tile.
    Soft(&'static str),
    Gold(&'static str),
    /// An opening, through which the tile shows.
    Hole(&'static str),
}

use Coat::{Body, Gold, Hole, Line, Soft};

/// A city's landmark is stored by its name.
#[rustfmt::skip]
pub const LANDMARKS: [(&str, &[Coat]); 24] = [
    ("lighthouse", &[
        Soft("M26 17 8 12V26L26 21ZM38 17 56 12V26L38 21Z"),
        Body("M32 7 41 16H23ZM22 24H42V28H38.5L42 52H22L25.5 28H22ZM16 52H48V56H16Z"),
        Gold("M26 16H38V24H26Z"),
        Soft("M24.3 36H39.7L40.8 44H23.2Z"),
    ]),
    ("bridge", &[
        Gold("M26 17A6 6 0 0 1 38 17A6 6 0 0 1 26 17Z"),
        Body("M8 32Q32 20 56 32V48H44A12 12 0 0 0 20 48H8Z"),
        Body("M8 24H12V34H8ZM52 24H56V34H52Z"),
        Soft("M16 52H48V56H16Z"),
    ]),
    ("windmill", &[
        Soft("M27 28H37L42 56H35V51A3 3 0 0 0 29 51V56H22Z"),
        Body("M32 26 13 15 21 7ZM32 26 43 7 51 15ZM32 26 51 37 43 45ZM32 26 21 45 13 37Z"),
        Gold("M27.5 26A4.5 4.5 0 0 1 36.5 26A4.5 4.5 0 0 1 27.5 26Z"),
    ]),
    ("castle", &[
        Soft("M24 24H40V40H24ZM30 8H32V24H30Z"),
        Gold("M32 8 44 12.5 32 17Z"),
        Body("M12 20H16V24H20V20H24V32H40V20H44V24H48V20H52V52H38V44A6 6 0 0 0 26 44V52H12Z"),
    ]),
    ("dome", &[
        Gold("M16 33V32A16 16 0 0 1 48 32V33ZM30.5 8H33.5V18H30.5Z"),
        Body("M12 32H52V36H48V48H52V52H12V48H16V36H12Z"),
        Hole("M20 48V40A2 2 0 0 1 24 40V48ZM28 48V42A4 4 0 0 1 36 42V48ZM40 48V40A2 2 0 0 1 44 40V48Z"),
    ]),
    ("towers", &[
        Soft("M12 28H24V52H12ZM40 20 52 26V52H40Z"),
        Body("M24 16 40 8V52H24ZM8 52H56V56H8Z"),
        Gold("M28 20H36V24H28ZM28 28H36V32H28ZM28 36H36V40H28Z"),
    ]),
    ("sailboat", &[
        Body("M32 8Q49 20 51 40H32ZM10 44H54Q51 54 43 54H21Q13 54 10 44Z"),
        Gold("M28 16V40H12Z"),
    ]),
    ("mountain", &[
        Gold("M41 17A6 6 0 0 1 53 17A6 6 0 0 1 41 17Z"),
        Soft("M44 28 57 52H31ZM26 14 47 52H7Z"),
        Body("M26 14 37 34 31 31 26 37 21 31 16 34Z"),
    ]),
    ("tree", &[
        Soft("M28 36H36V52H44V56H20V52H28Z"),
        Body("M21 42A10.5 10.5 0 0 1 19 21.2A13 13 0 0 1 45 21.2A10.5 10.5 0 0 1 43 42Z"),
        Gold("M25 19A3 3 0 0 1 31 19A3 3 0 0 1 25 19ZM17 31A3 3 0 0 1 23 31A3 3 0 0 1 17 31ZM38 27A3 3 0 0 1 44 27A3 3 0 0 1 38 27ZM29 35A3 3 0 0 1 35 35A3 3 0 0 1 29 35Z"),
    ]),
    ("pagoda", &[
        Gold("M28 18H36V28H28ZM24 32H40V40H24ZM20 43H44V56H36V48H28V56H20Z"),
        Body("M32 6Q36 15 46 16L43 20H21L18 16Q28 15 32 6ZM26 24H38Q43 28 51 28L48 32H16L13 28Q21 28 26 24ZM22 36H42Q48 40 56 40L53 44H11L8 40Q16 40 22 36Z"),
    ]),
    ("wheel", &[
        Soft("M32 28 44 56H20ZM31 12H33V44H31ZM16 27H48V29H16Z"),
        Line("M16 28A16 16 0 0 1 48 28A16 16 0 0 1 16 28Z"),
        Body("M28 28A4 4 0 0 1 36 28A4 4 0 0 1 28 28Z"),
        Gold("M27.5 12A4.5 4.5 0 0 1 36.5 12A4.5 4.5 0 0 1 27.5 12ZM11.5 28A4.5 4.5 0 0 1 20.5 28A4.5 4.5 0 0 1 11.5 28ZM43.5 28A4.5 4.5 0 0 1 52.5 28A4.5 4.5 0 0 1 43.5 28ZM27.5 44A4.5 4.5 0 0 1 36.5 44A4.5 4.5 0 0 1 27.5 44Z"),
    ]),
    ("workshop", &[
        Soft("M34 8H44A4 4 0 0 1 44 16H34A4 4 0 0 1 34 8Z"),
        Body("M12 32 26 22V32L40 22V32H44V20H52V52H12Z"),
        Gold("M16 40H24V44H16ZM28 40H36V44H28ZM40 40H48V44H40Z"),
    ]),
    ("balloon", &[
        Body("M26 44C22 37 15 33 15 24A17 16 0 0 1 49 24C49 33 42 37 38 44Z"),
        Gold("M32 8C41 13 41 30 34 44H30C23 30 23 13 32 8Z"),
        Soft("M26 48H38L36 56H28Z"),
    ]),
    ("clock", &[
        Gold("M32 6 47 20H44V21H20V20H17Z"),
        Body("M20 20H44V44H40V52H44V56H20V52H24V44H20Z"),
        Hole("M24 32A8 8 0 0 1 40 32A8 8 0 0 1 24 32Z"),
        Body("M31 26H33V31H37V33H31Z"),
    ]),
    ("cottage", &[
        Soft("M40 12H48V28H40Z"),
        Body("M32 10 56 32H48V52H16V32H8Z"),
        Gold("M26 48V42A6 6 0 0 1 38 42V48Z"),
        Hole("M29 26A3 3 0 0 1 35 26A3 3 0 0 1 29 26Z"),
    ]),
    ("gate", &[
        Body("M8 10Q32 17 56 10L53 20H44V28H52V32H44V56H36V32H28V56H20V32H12V28H20V20H11Z"),
        Gold("M28 20H36V28H28Z"),
    ]),
    ("key", &[
        Body("M29 30.5 33.5 25.5 54 46 49.5 50.5 48 49 43 54 39 50 44 45 42 43 38.5 46.5 34.5 42.5 38 39Z"),
        Body("M11 23A13 13 0 0 1 37 23A13 13 0 0 1 11 23Z"),
        Gold("M18 23A6 6 0 0 1 30 23A6 6 0 0 1 18 23Z"),
    ]),
    ("anchor", &[
        Body("M29.5 20H34.5V52H29.5ZM10 42 12 31 21 38ZM54 42 43 38 52 31Z"),
        Line("M23 26H41M15 38Q19 52 32 52Q45 52 49 38"),
        Gold("M25 14A7 7 0 0 1 39 14A7 7 0 0 1 25 14Z"),
        Hole("M29.5 14A2.5 2.5 0 0 1 34.5 14A2.5 2.5 0 0 1 29.5 14Z"),
    ]),
    ("bell", &[
        Soft("M26 49A6 6 0 0 1 38 49A6 6 0 0 1 26 49ZM28 12A4 4 0 0 1 36 12A4 4 0 0 1 28 12Z"),
        Gold("M14 44Q19 39 19 27A13 14 0 0 1 45 27Q45 39 50 44Z"),
        Body("M14 43H50A2.5 2.5 0 0 1 50 48H14A2.5 2.5 0 0 1 14 43Z"),
    ]),
    ("sunrise", &[
        Gold("M19 36A13 13 0 0 1 45 36ZM30 10H34V19H30ZM13 19 16 16 22 22 19 25ZM51 19 45 25 42 22 48 16Z"),
        Line("M10 42H54M22 50H42"),
    ]),
    ("moon", &[
        Body("M28 12A16.5 16.5 0 0 0 52 36A20.4 20.4 0 1 1 28 12Z"),
        Gold("M48 8Q49 15 56 16Q49 17 48 24Q47 17 40 16Q47 15 48 8ZM38 21Q38.7 25.3 43 26Q38.7 26.7 38 31Q37.3 26.7 33 26Q37.3 25.3 38 21Z"),
    ]),
    ("pines", &[
        Soft("M44 20 53 34H49L56 48H46V54H42V48H32L39 34H35Z"),
        Gold("M22 46H30V56H22Z"),
        Body("M26 7 37 23H33L41 35H36L44 48H8L16 35H11L19 23H15Z"),
    ]),
    ("crown", &[
        Gold("M10 20 22 30 32 14 42 30 54 20 49 44H15Z"),
        Body("M16 48H48V52H16ZM28 13A4 4 0 0 1 36 13A4 4 0 0 1 28 13ZM7.5 20A3.5 3.5 0 0 1 14.5 20A3.5 3.5 0 0 1 7.5 20ZM49.5 20A3.5 3.5 0 0 1 56.5 20A3.5 3.5 0 0 1 49.5 20Z"),
    ]),
    ("tram", &[
        Soft("M20 8H44V12H34V16H30V12H20ZM22 48H28L22 56H16ZM36 48H42L48 56H42Z"),
        Body("M24 16H40Q48 16 48 24V44Q48 48 44 48H20Q16 48 16 44V24Q16 16 24 16Z"),
        Hole("M20 24H44V36H20Z"),
        Gold("M21 42A3 3 0 0 1 27 42A3 3 0 0 1 21 42ZM37 42A3 3 0 0 1 43 42A3 3 0 0 1 37 42Z"),
    ]),
];
