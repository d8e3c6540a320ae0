//! What a QR code proves.

use countersign_core::page::Witness;
use countersign_reader::Reader;

use crate::outcome;
use crate::page::scanned;

const TILL: &str = "V0;K-7;Kassenbeleg-V1;Beleg^10.00_6.90_0.00_0.00_0.00^16.90:Bar;41;77;2026-03-16T09:10:00Z;\
                    2026-03-16T09:10:20Z;ecdsa-plain-SHA256;unixTime;c2ln;a2V5";

fn faded(code: &str) -> Witness {
    let mut page =
        scanned("Bäckerei Sonnenhof GmbH\n34117 Kassel, Deutschland\nDatum: 16.03.2026?\nSumme EUR    16,90?");
    page.pages[0].codes = vec!["https://sonnenhof.example".to_owned(), code.to_owned()];
    page
}

#[test]
fn a_fiscal_code_proves_a_faint_date_and_total() {
    assert!(Reader::builtin().wants_codes(&faded("")));
    assert_eq!(outcome(&faded("")), "low_confidence");
    for code in [
        TILL,
        "_R1-AT1_K7_41_2026-03-16T09:10:00_10,00_6,90_0,00_0,00_0,00_YQ==_1A_Yg==_Yw==",
        "A:500000000*B:999999990*C:PT*D:FS*E:N*F:20260316*G:FS 1/41*H:0*I1:PT*N:3.16*O:16.90*Q:abcd*R:1",
        "https://www2.agenciatributaria.gob.es/wlpl/TIKE-CONT/ValidarQR?nif=B1&numserie=41&fecha=16-03-2026&importe=16.9",
        "https://porezna.gov.hr/rn?zki=ab12&datv=20260316_0910&izn=1690",
        "https://porezna.gov.hr/rn?zki=ab12&datv=20260316_0910&izn=16,90",
        "02000041*000077*2026-03-16*09:10:00*16.90",
    ] {
        assert_eq!(outcome(&faded(code)), "2026-03-16 16.90 EUR", "{code}");
    }
}

#[test]
fn a_code_of_another_day_or_amount_proves_nothing() {
    for code in
        [TILL.replace("03-16", "03-18"), TILL.replace("10.00_", "11.00_"), TILL.replace("Beleg^", "AVTraining^")]
    {
        assert_eq!(outcome(&faded(&code)), "low_confidence", "{code}");
    }
}

#[test]
fn a_payment_code_proves_the_total_alone() {
    let swiss = format!("SPC\r\n0200\r\n1\r\nCH9300762011623852957\r\n{}16.90\r\nEUR\r\n", "\r\n".repeat(14));
    for code in ["BCD\n002\n1\nSCT\n\nSonnenhof\nDE89370400440532013000\nEUR16.9\n\n\n41", &swiss] {
        let mut page = faded(code);
        assert_eq!(crate::examined(&page).reasons.len(), 1, "{code}");
        page.pages[0].rows[2].words[1].confidence = 100;
        assert_eq!(outcome(&page), "2026-03-16 16.90 EUR", "{code}");
    }
}

#[test]
fn a_clear_page_is_not_searched_for_codes() {
    assert!(!Reader::builtin().wants_codes(&crate::receipts::at_the_till("Total  9.00\nVisa  9.00")));
}
