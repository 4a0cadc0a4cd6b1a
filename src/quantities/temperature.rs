use super::amount::Amount;
use super::cursor::Cursor;
use super::number;

const DEGREE: &str = "degree";
const SCALES: [(&str, &str); 2] = [("摄氏", "celsius"), ("华氏", "fahrenheit")];
const UNITS: [(&str, &str); 3] =
    [("度|°", DEGREE), ("摄氏度|℃|°c|度c", "celsius"), ("华氏度|℉|°f", "fahrenheit")];

pub fn amount(cursor: &mut Cursor) -> Option<Amount> {
    let scale = cursor.pick(&SCALES);
    let sign = cursor.pick(&[("零下", -1.0), ("零上", 1.0)]).unwrap_or_else(|| number::sign(cursor));
    let whole = number::count(cursor)?;
    let unit = cursor.pick(&UNITS)?;
    cursor.not("电|角")?;
    let tenths = cursor.pick(&[("半", 5.0)]).or_else(|| number::trailing_digit(cursor)).unwrap_or(0.0);
    Some(Amount::new(sign * (whole + tenths / 10.0), scale.unwrap_or(unit)))
}
