//! Tables as people lay them out, and values as they write them.

use city_documents::{Customs, Format, Unread};
use rust_xlsxwriter::{Format as Look, Formula, Workbook};
use serde_json::json;

use crate::Desk;

const SUM: &str = "SELECT SUM(Amount), COUNT(*) FROM sheet";

#[test]
fn every_form_of_the_same_table_gives_the_same_sum() {
    for text in [
        "Name,Date,Amount\nAna,2025-01-31,1200.5\nBo,2025-02-03,-0.2",
        "\u{feff}sep=;\r\nName;Date;Amount\r\nAna;31.01.2025;1.200,50 €\r\nBo;03.02.2025;(0,20 €)\r\n",
        "Sales 2025\nClient:,Acme\n\n,Name,Date,Amount\n,Ana,1/31/25,\"$1,200.50\"\n\n,Bo,2/3/25,-$.20",
        "Name\tDate\t Amount \rAna\t31 Jan 2025\t1 200,5\rBo\t3 Feb 2025\t0,2-\r",
        "Name, Date, Amount\nAna, 31/01/2025, \"1,200.50\"\nName,Date,Amount\nBo, 03/02/2025, -0.2",
        "Name|Date|Amount\nAna|2025-01-31|1200.5\nBo|2025-02-03|-0.2\nTotal||1200.3\nVAT||240\n\nBy Cy",
        "Name,Date,Amount\nAna,2025-01-31,1200.5\nBo,2025-02-03,-0.2\n,,1200.3",
        "Name,Date,Amount\n,-,$\nAna,45688,１２００．５\nBo,45691,-0.2\n-----",
    ] {
        let found = Desk::csv(text).rows("SELECT SUM(Amount), COUNT(*), MAX(Date) FROM sheet");
        assert_eq!(found, json!([[1200.3, 2, "2025-02-03"]]), "{text}");
    }
    assert_eq!(Desk::csv("Amount\n1,50\n2,25").rows(SUM), json!([[3.75, 2]]));
    let page = "<table><tr><th>Name<th>Amount<tr><td rowspan=2>Ana<td>1,5<tr><td>2</table>";
    let by_name = "SELECT Name, SUM(Amount) FROM sheet GROUP BY 1";
    assert_eq!(Desk::of("a.xls", page).rows(by_name), json!([["Ana", 3.5]]));
    let unclosed = city_formats::grids(Format::Csv, b"a,b\n\"1,2\n3,4\n");
    assert_eq!(unclosed.unwrap_err(), Unread::Damaged);
}

#[test]
fn totals_are_left_out_and_named_but_a_supplier_called_total_is_not() {
    let desk = Desk::csv(
        "Supplier,Date,Amount\nTotal,2025-01-02,50\nShell,2025-01-03,50\nJanuary total,,100\n\
         Total Energies,2025-02-01,100\nSubtotal,,100\nGrand total,,200",
    );
    assert_eq!(desk.rows(SUM), json!([[200, 3]]));
    desk.notes(SUM, "Left out as totals or notes: line 4 “January total 100”, line 6");
    assert_eq!(Desk::csv("Item,Amount\nTotal Gas,5\nb,6\nTOTAL,11").rows(SUM), json!([[11, 2]]));
}

#[test]
fn what_cannot_be_typed_is_named_and_stays_within_reach() {
    let desk = Desk::csv("Code,Amount\n00123,see note\n456,5\n789,7\n999,n/a");
    assert_eq!(
        desk.rows("SELECT SUM(Amount), MAX(Amount), MIN(Code) FROM sheet"),
        json!([[12, 7, "00123"]])
    );
    desk.notes(SUM, "2 cells of \"Amount\" could not be typed as number");
    desk.notes(SUM, "line 2 “see note”, line 5 “n/a”");
    assert_eq!(desk.rows("SELECT \"Amount (text)\" FROM sheet LIMIT 1"), json!([["see note"]]));
    assert_eq!(desk.ask("SELECT Code FROM sheet", false).unwrap().notes, [""; 0]);
}

#[test]
fn each_column_settles_its_own_order_and_an_open_one_says_what_was_assumed() {
    let desk = Desk::csv("Sent,Paid\n03/04/2025,03/04/2025\n13/04/2025,04/13/2025");
    assert_eq!(desk.rows("SELECT * FROM sheet LIMIT 1"), json!([["2025-04-03", "2025-03-04"]]));

    let (open, all) = ("Day,Amount\n03/04/2025,\"1,234\"", "SELECT * FROM sheet");
    Desk::csv(open).notes(all, "line 2 “03/04/2025” was read as 2025-03-04");
    Desk::csv(open).notes(all, "line 2 “1,234” was read as 1234");
    let told = Customs { day_first: Some(true), decimal_comma: Some(true) };
    assert_eq!(Desk::empty().with("a.csv", open, told).rows(all), json!([["2025-04-03", 1.234]]));
}

#[test]
fn every_column_gets_a_name_of_its_own() {
    for (text, expected) in [
        ("Name,,Net,net\nAna,x,1,2\nBo,y,3,4", "Name|B|Net|net 2"),
        (
            ",Q1,,Q2,\nName,Net,VAT,Net,VAT\nAna,1,2,3,4\nBo,5,6,7,8",
            "Name|Q1 Net|Q1 VAT|Q2 Net|Q2 VAT",
        ),
        ("Name,Net,Gross\n,amount,amount\nAna,1,2\nBo,3,4", "Name|Net amount|Gross amount"),
        ("Sales\nRegion,2024,2025\nNorth,10,20\nSouth,30,40", "Region|2024|2025"),
        ("Staff\n\nName,Town\nAna,Rome\nBo,Oslo", "Name|Town"),
        (
            "Bank,Acme\nNo,1\nFrom,2\nTo,3\nWho,In,Out\nx,1,2\nx,1,2\nx,1,2\nx,1,2\nx,1,2",
            "Who|In|Out",
        ),
        ("Ana,5\nBo,6\nCy,7", "A|B"),
        ("Name,Amount", "Name|Amount"),
    ] {
        assert_eq!(Desk::csv(text).columns("sheet"), expected, "{text}");
    }
    let two = Desk::csv("Name,Amount\nAna,1\nBo,2\nCy,3\n\nRates\nCode,Rate\nEUR,1.1");
    assert_eq!((two.rows(SUM), two.columns("sheet_2")), (json!([[6, 3]]), "Code|Rate".into()));
}

#[test]
fn a_workbook_gives_its_true_values_under_merged_headings_and_in_hidden_rows() {
    let (mut book, plain) = (Workbook::new(), Look::new());
    let shown = |code| Look::new().set_num_format(code);
    let sheet = book.add_worksheet().set_name("Q1 costs").unwrap();
    sheet.merge_range(0, 0, 0, 4, "Costs", &plain).unwrap();
    sheet.merge_range(1, 0, 2, 0, "Team", &plain).unwrap();
    sheet.merge_range(1, 1, 1, 2, "Invoice", &plain).unwrap();
    sheet.write_row(2, 1, ["No", "Date", "Amount", "Hours"]).unwrap();
    sheet.merge_range(3, 0, 4, 0, "North", &plain).unwrap();
    for (row, amount, money) in [(3, 1.234, "[$€-407]#,##0"), (4, 2.0, "\"£\"0.00")] {
        sheet.write_with_format(row, 1, row, &shown("0000")).unwrap();
        sheet.write_with_format(row, 2, 45_717 + row, &shown("m/d/yy")).unwrap();
        sheet.write_with_format(row, 3, amount, &shown(money)).unwrap();
        sheet.write_with_format(row, 4, 1.0625, &shown("[h]:mm")).unwrap();
    }
    sheet.set_row_hidden(4).unwrap();
    let desk = Desk::of("a.xlsx", book.save_to_buffer().unwrap());
    let all = "SELECT * FROM \"Q1 costs\"";
    let names = "Team|No|Date|Amount|Hours|Amount (currency)|(hidden)";
    assert_eq!(desk.columns("\"Q1 costs\""), names);
    let rows = json!([
        ["North", "0003", "2025-03-04", 1.234, "25:30", "EUR", 0],
        ["North", "0004", "2025-03-05", 2, "25:30", "GBP", 1],
    ]);
    assert_eq!(desk.rows(all), rows);
    desk.notes(all, "Hidden rows are counted");
    assert_eq!(desk.rows("SELECT SUM(Hours) FROM \"Q1 costs\""), json!([[51]]));
    desk.refuses("SELECT SUM(Amount) FROM \"Q1 costs\"", "mixes currencies (EUR, GBP)");
    let each = "SELECT SUM(Amount) FROM \"Q1 costs\" GROUP BY \"Amount (currency)\"";
    assert_eq!(desk.rows(each), json!([[1.234], [2]]));
}

#[test]
fn a_summary_beside_a_table_is_a_table_of_its_own() {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet().set_name("sheet").unwrap();
    sheet.write_row(0, 0, ["Name", "Amount", "", "Team", "Sum"]).unwrap();
    sheet.write_column(1, 0, ["Ana"; 9]).unwrap().write_column(1, 1, [2; 9]).unwrap();
    sheet.write_column(1, 3, ["A", "B", "Total"]).unwrap().write_column(1, 4, [8, 10, 18]).unwrap();
    let desk = Desk::of("a.xlsx", book.save_to_buffer().unwrap());
    assert_eq!(desk.rows(SUM), json!([[18, 9]]));
    assert_eq!(desk.rows("SELECT * FROM sheet_2"), json!([["A", 8], ["B", 10]]));
}

#[test]
fn a_total_that_no_known_word_names_is_not_counted_twice() {
    let rows = "Name,Date,Amount\na,2025-01-02,100.33\nb,2025-01-03,100.33\nc,2025-01-04,100.33";
    for total in ["All regions,,300.99", ",,301.00"] {
        assert_eq!(Desk::csv(&format!("{rows}\n{total}")).rows(SUM), json!([[300.99, 3]]));
    }
    let above = rows.replacen('\n', "\nAll regions,,300.99\n", 1);
    assert_eq!(Desk::csv(&above).rows(SUM), json!([[300.99, 3]]));
    for (text, sum, count) in [
        ("Text,Amount,In,Left\na,5,,95\nb,,2,97\nc,4,,93\nClosing balance,9,2,93", 9, 3),
        ("Text,Amount\na,5\nb,6\nTotal income,11\nc,3\nTotal costs,3", 14, 3),
        ("Text,Ref,Amount\na,x,10\nTotal Energies,,55\nb,y,20", 85, 3),
    ] {
        assert_eq!(Desk::csv(text).rows(SUM), json!([[sum, count]]), "{text}");
    }
    for doubtful in ["Payment,2025-01-05,300.99", ",,280"] {
        let desk = Desk::csv(&format!("{rows}\n{doubtful}"));
        assert_eq!(desk.rows("SELECT COUNT(*) FROM sheet"), json!([[4]]));
        desk.notes(SUM, "Counted, though it may be a total: line 5");
    }

    let mut book = Workbook::new();
    let sheet = book.add_worksheet().set_name("sheet").unwrap();
    sheet.write_row(0, 0, ["Month", "Amount", "So far"]).unwrap();
    sheet.write_column(1, 0, ["Jan", "Feb", "Q1", "Apr"]).unwrap();
    sheet.write_column(1, 1, [1, 2, 0, 5]).unwrap();
    sheet.write_formula(3, 1, Formula::new("SUM(B2:B3)").set_result("3")).unwrap();
    sheet.write_formula(2, 2, Formula::new("SUM($B$2:B3)").set_result("3")).unwrap();
    sheet.write_column(2, 4, [7, 9]).unwrap();
    sheet.write_formula(4, 4, Formula::new("SUM(E3:E4)").set_result("16")).unwrap();
    let desk = Desk::of("a.xlsx", book.save_to_buffer().unwrap());
    assert_eq!(desk.rows(SUM), json!([[8, 3]]));
    desk.notes(SUM, "Left out as totals or notes: row 4 “Q1 3”");
}

#[test]
fn an_amount_above_the_header_of_a_csv_is_named() {
    let desk = Desk::csv("Opening balance,500.00\n\nName,Date,Amount\nAna,2025-01-31,1\nBo,,2");
    desk.notes(SUM, "Left out, above the header: line 1 “Opening balance 500.00”");
}

#[test]
fn the_year_comes_first_where_the_column_shows_it_and_a_doubt_is_said() {
    let quarters = |year: u8| [1, 4, 7, 10].map(|month| format!("25/{month:02}/{year}"));
    let paydays = (21..25).chain(21..25).flat_map(quarters).collect::<Vec<String>>().join(" ");
    for (heading, days, first, other) in [
        ("Day", paydays.as_str(), "2021-01-25", "first"),
        ("Day", "25/03/15 25/06/19 25/01/22 25/02/24", "2015-03-25", "first"),
        ("Day", "25/03/14 25/03/20 25/04/02", "2025-03-14", "last"),
        ("Day", "25/11/02 24/12/30 25/03/14 25/01/09", "2025-11-02", "last"),
        ("Day", "25/03/14 25/03/15 25/3/4", "2025-03-14", ""),
        ("Day", "25.03.14 99.12.31 25.03.15", "2025-03-14", ""),
        ("Day (YY/MM/DD)", "25/03/14", "2025-03-14", ""),
        ("Day", "14/03/25 20/03/25 02/04/25", "2025-03-14", ""),
        ("Day", "25/03/14 26/03/2014", "2014-03-25", ""),
        ("Day", "25/03/14", "2014-03-25", "first"),
        ("Day", "31/12/19 31/12/21 31/12/22", "2019-12-31", "first"),
        ("Day", "15/03/16 15/07/22 15/01/19", "2016-03-15", "first"),
    ] {
        let rows: Vec<_> = days.split(' ').map(|day| format!("{day},1")).collect();
        let desk = Desk::csv(&format!("{heading},Amount\n{}", rows.join("\n")));
        assert_eq!(desk.rows("SELECT * FROM sheet")[0][0], first, "{days}");
        let further = if other.is_empty() { String::new() } else { format!("|Day (year {other})") };
        assert_eq!(desk.columns("sheet"), format!("{heading}|Amount{further}"), "{days}");
    }
    let open = Desk::csv("Day,Amount\n25/03/14,1");
    open.notes("SELECT Day FROM sheet", "If that means 2025-03-14, use \"Day (year first)\"");
    assert_eq!(open.rows("SELECT \"Day (year first)\" FROM sheet"), json!([["2025-03-14"]]));
}

#[test]
fn a_result_is_told_from_an_item_that_costs_as_much() {
    let results = "Profit attributable to shareholders|Net profit 2024|Gross profit (EUR)|\
        Gross margin Q1|Loss carried forward|Operating profit (EUR)|Adjusted EBITDA FY24|\
        Profit Acme Ltd|Profit on ordinary activities|Net income Northern branch|Net (GBP)|\
        Loss attributable to owners of the parent|Surplus transferred to reserves|Balance c/f|\
        Surplus of income over expenditure|Balance at 31 March|Closing balance savings|\
        After-tax loss|Deficit for the season|Gross margin bicycles|Balance due|Net 2024|New balance|\
        Profit before non-recurring items|Profit after share of associates|\
        Gross profit on sale of goods|\
        Gewinn lt. Bilanz|JAHRESÜBERSCHUSS 2023|Bilanzverlust|Verlust nach Abschreibungen|\
        Saldo per 31.12.|Résultat courant|Bénéfice distribuable|Marge brute globale|\
        Solde au 31 décembre|Perte de l'exercice|Beneficio antes de impuestos|\
        Resultado del ejercicio|Utile netto consolidato|Utile d'esercizio|Nettowinst 2024|\
        Winst uit onderneming|Lucro líquido do período|Zysk ze sprzedaży";
    let items = "Fishing net|Net curtains|Mosquito net 2m|Net 5m|Net for pond|Balance bike|\
        New Balance 574|Wheel balance|Margin trowel|Hair loss shampoo|Loss adjuster|Loss of keys|\
        Army surplus boots|Surplus timber|Blood test result|Gross & Sons|Rent (net)|Gross pay Ana|\
        Profit share|Donation to non-profit|Tax on profit|Profit on sale of van|Profiteroles|\
        Balance de cuisine|Cadeau utile|Cahier avec marge|Impôt sur le bénéfice|Verlust Schlüssel|\
        Gewinnspiel|Saldo fattura 12|Beneficio social|Netzteil";
    let sum = |rows: &str| Desk::csv(&format!("Item,Amount\n{rows}")).rows(SUM)[0][0].clone();
    let mut wrong = Vec::new();
    for (labels, expected) in [(results, 135), (items, 200)] {
        let is_wrong = |label: &&str| sum(&format!("One,100\nTwo,35\n{label},65")) != expected;
        wrong.extend(labels.split('|').filter(is_wrong));
    }
    assert_eq!(wrong, [""; 0]);
    assert_eq!(sum("Profit North,100\nProfit South,35\nProfit East,65"), 200);
    assert_eq!(sum("Net profit H1,100\nNet profit H2,35\nNet profit 2024,135"), 135);
    assert_eq!(sum("Net sales,100\nNet costs,35\nNet income,65"), 135);
    assert_eq!(sum("Profit before tax,100\nTax on profit,35\nProfit for the year,65"), 135);
}

#[test]
fn what_is_left_of_other_rows_is_no_data() {
    for (rows, sum, count) in [
        ("Sales,100|Rent,35|Wages,20|Net profit,45", 155, 3),
        ("Sales,100|Rent,-35|Net income,65", 65, 2),
        ("Sales,100|Goods,30|Gross profit,70|Rent,25|Profit before tax,45", 155, 3),
        ("a,50|b,60|Total in,110|c,30|d,5|Total out,35|Left over,75", 145, 4),
        ("Sales,100|Refunds,50|Other income,50", 200, 3),
        ("Rope,10|Float,4|Fishing net,7|Hook,2", 23, 4),
        ("Rope,10|Float,4|Fishing net,6|Hook,2", 22, 4),
        ("Rope,10|Float,4|Fishing net,6", 20, 3),
        ("Helmet,30|Bell,5|Balance bike,35", 70, 3),
        ("a,50|b,60|Total,110|Rod,10|Net curtains,100|Hook,2", 222, 5),
        ("Sales,100|Rent,35|Net,65", 135, 2),
        ("Wages,100|Tax,35|Net pay,65", 135, 2),
        ("Receipts,100|Payments,35|Net cash flow from operating activities,65", 135, 2),
        ("Umsatz,100|Miete,35|Gewinn vor Steuern,65", 135, 2),
    ] {
        let desk = Desk::csv(&format!("Item,Amount\n{}", rows.replace('|', "\n")));
        assert_eq!(desk.rows(SUM), json!([[sum, count]]), "{rows}");
    }
    let budget = "Item,Amount,Yearly\nRent,800,9600\nPower,200,2400\nTotal home,1000,12000\n\
        Food,600,7200\nCar,400,4800\nFun,70,840\nTotal living,1070,12840";
    assert_eq!(Desk::csv(budget).rows(SUM), json!([[2070, 5]]));
    let tackle = Desk::csv("Item,Pieces,Amount\nRope,1,10\nFloat,1,4\nFishing net,2,7");
    assert_eq!(tackle.rows(SUM), json!([[21, 3]]));
    tackle.notes(SUM, "Counted, though it may be a total: line 4");
    let unproved = Desk::csv("Item,Amount\nSales,100\nRent,35\nNet profit,41");
    unproved.notes(SUM, "Counted, though it may be a total: line 4");

    let mut book = Workbook::new();
    let sheet = book.add_worksheet().set_name("sheet").unwrap();
    sheet.write_row(0, 0, ["Item", "Amount"]).unwrap();
    sheet.write_column(1, 0, ["Sales", "Rent", "Ours to keep", "Next year"]).unwrap();
    sheet.write_column(1, 1, [100, 35]).unwrap();
    sheet.write_formula(3, 1, Formula::new("B2-B3").set_result("65")).unwrap();
    sheet.write_formula(4, 1, Formula::new("B2*1.1").set_result("110")).unwrap();
    assert_eq!(Desk::of("a.xlsx", book.save_to_buffer().unwrap()).rows(SUM), json!([[245, 3]]));
}
