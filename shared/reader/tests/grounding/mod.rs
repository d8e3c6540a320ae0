//! A proposal against its page, through to the reasons that the rules then give.

mod corrections;
mod e_invoice;
mod evidence;
mod honest;
mod purchase;
mod unknown_label;
mod witness;
