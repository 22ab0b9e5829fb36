//! A seccomp filter, which any kernel takes. It cannot see a path, so it allows no Unix socket but
//! a pair that is joined for good, as a program has with its children.

use std::io;

use nix::libc::{self, c_ulong, sock_filter, sock_fprog};

use super::checked;

/// In the kernel's `AUDIT_ARCH_` numbers. Another processor's calls have other numbers.
const PROCESSOR: Option<u32> = match () {
    () if cfg!(target_arch = "x86_64") => Some(0xC000_003E),
    () if cfg!(target_arch = "aarch64") => Some(0xC000_00B7),
    () => None,
};
/// The calls of x32 are numbered from here.
const X32: u32 = 0x4000_0000;
/// Of a socket's type, without its flags.
const TYPE_MASK: u32 = 0xF;

/// Where each is in `seccomp_data`.
const AT_CALL: u32 = 0;
const AT_PROCESSOR: u32 = 4;
const AT_FAMILY: u32 = 16;
const AT_TYPE: u32 = 24;

/// The steps to which others jump.
const PAIR: u8 = 10;
const ALLOW: u8 = 14;
const REFUSE: u8 = 15;

fn steps(processor: u32) -> [sock_filter; REFUSE as usize + 1] {
    let plain = |code: u32, k| sock_filter { code: code as u16, jt: 0, jf: 0, k };
    let load = |place| plain(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, place);
    let jump = |from: u8, test: u32, k, yes: u8, no: u8| sock_filter {
        jt: yes - from - 1,
        jf: no - from - 1,
        ..plain(libc::BPF_JMP | test, k)
    };
    [
        load(AT_PROCESSOR),
        jump(1, libc::BPF_JEQ, processor, 2, REFUSE),
        load(AT_CALL),
        jump(3, libc::BPF_JGE, X32, REFUSE, 4),
        // A ring opens sockets with no call.
        jump(4, libc::BPF_JEQ, libc::SYS_io_uring_setup as u32, REFUSE, 5),
        jump(5, libc::BPF_JEQ, libc::SYS_socketpair as u32, PAIR, 6),
        jump(6, libc::BPF_JEQ, libc::SYS_socket as u32, 7, ALLOW),
        load(AT_FAMILY),
        jump(8, libc::BPF_JEQ, libc::AF_UNIX as u32, REFUSE, 9),
        // It leads out of a virtual machine, such as WSL's, from any network.
        jump(9, libc::BPF_JEQ, libc::AF_VSOCK as u32, REFUSE, ALLOW),
        // One of a pair for datagrams can still send to any other.
        load(AT_TYPE),
        plain(libc::BPF_ALU | libc::BPF_AND, TYPE_MASK),
        jump(12, libc::BPF_JEQ, libc::SOCK_STREAM as u32, ALLOW, 13),
        jump(13, libc::BPF_JEQ, libc::SOCK_SEQPACKET as u32, ALLOW, REFUSE),
        plain(libc::BPF_RET, libc::SECCOMP_RET_ALLOW),
        plain(libc::BPF_RET, libc::SECCOMP_RET_ERRNO | libc::EACCES as u32),
    ]
}

#[expect(unsafe_code, reason = "no safe call sets a filter")]
pub fn apply() -> io::Result<()> {
    let mut steps = steps(PROCESSOR.ok_or(io::ErrorKind::Unsupported)?);
    let filter = sock_fprog { len: steps.len() as u16, filter: steps.as_mut_ptr() };
    let mode = c_ulong::from(libc::SECCOMP_MODE_FILTER);
    // SAFETY: the kernel copies `filter` and `steps`, which outlive the call.
    let set =
        unsafe { libc::syscall(libc::SYS_prctl, libc::PR_SET_SECCOMP, mode, &raw const filter) };
    checked(set).map(drop)
}
