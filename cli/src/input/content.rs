//! The bytes of an input.

use std::io::{self, Read};
use std::ops::ControlFlow;

/// Small enough to stay in the cache between the system's copy and the scans.
pub const CHUNK_BYTES: usize = 64 << 10;

/// Unpacked bytes. Damage to an archive shows as an error of the reader, at the latest at its end.
pub struct Content<'a> {
    pub reader: &'a mut dyn Read,
    /// Known only for a plain file.
    pub size: Option<u64>,
}

impl Content<'_> {
    /// Gives `take` each chunk until it breaks. Returns how many bytes are then known to be left.
    pub fn read_chunks(self, buffer: &mut [u8], mut take: impl FnMut(&[u8]) -> ControlFlow<()>) -> io::Result<u64> {
        let mut total = 0;
        loop {
            let len = match self.reader.read(buffer) {
                Ok(0) => return Ok(0),
                Ok(len) => len,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                // Only standard input can have been left non-blocking.
                #[cfg(unix)]
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                    crate::output::patient::wait_for_input()?;
                    continue;
                }
                Err(error) => return Err(error),
            };
            total += len as u64;
            // A short read at the expected size is the end, which spares small files a system call.
            if take(&buffer[..len]).is_break() || (self.size == Some(total) && len < buffer.len()) {
                return Ok(self.size.map_or(0, |size| size.saturating_sub(total)));
            }
        }
    }
}
