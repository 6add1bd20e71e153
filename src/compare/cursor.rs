//! A position in a file that moves both ways, with one block of it in memory.

use std::io::{self, ErrorKind, Read, Seek, SeekFrom};

use memchr::{memchr, memchr_iter, memrchr};

use super::is_space;

pub trait Source: Read + Seek {}

impl<T: Read + Seek> Source for T {}

pub struct Cursor<'a> {
    /// Always stands at `block_offset + filled`.
    source: &'a mut dyn Source,
    block: Box<[u8]>,
    block_offset: u64,
    filled: usize,
    index: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(source: &'a mut dyn Source, block: usize) -> io::Result<Self> {
        // Clearing a whole block takes longer than comparing a small output.
        let block = source.seek(SeekFrom::End(0))?.clamp(1, block as u64) as usize;
        source.rewind()?;
        Ok(Self { source, block: vec![0; block].into(), block_offset: 0, filled: 0, index: 0 })
    }

    #[inline]
    pub fn offset(&self) -> u64 {
        self.block_offset + self.index as u64
    }

    /// Some of the bytes ahead; none only at the end.
    #[inline(always)]
    pub fn ahead(&mut self) -> io::Result<&[u8]> {
        if self.index == self.filled {
            self.read_next_block()?;
        }
        Ok(&self.block[self.index..self.filled])
    }

    #[cold]
    fn read_next_block(&mut self) -> io::Result<()> {
        let length = loop {
            match self.source.read(&mut self.block) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                result => break result?,
            }
        };
        // At the end the last block stays, so that a small file is read once.
        if length > 0 {
            (self.block_offset, self.filled, self.index) = (self.offset(), length, 0);
        }
        Ok(())
    }

    /// `count` is at most the length of [`Self::ahead`].
    #[inline]
    pub fn advance(&mut self, count: usize) {
        self.index += count;
    }

    #[inline(always)]
    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.ahead()?.first().copied())
    }

    #[inline]
    pub fn seek(&mut self, offset: u64) -> io::Result<&mut Self> {
        if (self.block_offset..=self.block_offset + self.filled as u64).contains(&offset) {
            self.index = (offset - self.block_offset) as usize;
        } else {
            self.source.seek(SeekFrom::Start(offset))?;
            (self.block_offset, self.filled, self.index) = (offset, 0, 0);
        }
        Ok(self)
    }

    /// Moves onto the first byte that `find` picks and returns it, or else to the end.
    #[inline(always)]
    fn forward_to(&mut self, find: impl Fn(&[u8]) -> Option<usize>) -> io::Result<Option<u8>> {
        loop {
            let ahead = self.ahead()?;
            let found = find(ahead);
            let (byte, length) = (found.map(|index| ahead[index]), ahead.len());
            self.index += found.unwrap_or(length);
            if byte.is_some() || length == 0 {
                return Ok(byte);
            }
        }
    }

    /// Moves back to just after the last byte that `find` picks, or else to the start.
    #[inline]
    fn back_to(&mut self, find: impl Fn(&[u8]) -> Option<usize>) -> io::Result<u64> {
        loop {
            let found = find(&self.block[..self.index]);
            if found.is_some() || self.block_offset == 0 {
                self.index = found.map_or(0, |index| index + 1);
                return Ok(self.offset());
            }
            let length = self.block_offset.min(self.block.len() as u64) as usize;
            self.block_offset -= length as u64;
            self.source.seek(SeekFrom::Start(self.block_offset))?;
            self.source.read_exact(&mut self.block[..length])?;
            (self.filled, self.index) = (length, length);
        }
    }

    /// Returns the byte it stops on.
    #[inline(always)]
    pub fn skip_while(&mut self, skip: impl Fn(u8) -> bool) -> io::Result<Option<u8>> {
        self.forward_to(|bytes| bytes.iter().position(|&byte| !skip(byte)))
    }

    #[inline]
    pub fn back_while(&mut self, skip: impl Fn(u8) -> bool) -> io::Result<u64> {
        self.back_to(|bytes| bytes.iter().rposition(|&byte| !skip(byte)))
    }

    pub fn back_to_line_start(&mut self) -> io::Result<u64> {
        self.back_to(|bytes| memrchr(b'\n', bytes))
    }

    /// Fills `bytes` with at most `most`, stopping after the one that `find` picks.
    #[inline]
    fn read_through(
        &mut self,
        bytes: &mut Vec<u8>,
        most: usize,
        find: impl Fn(&[u8]) -> Option<usize>,
    ) -> io::Result<()> {
        bytes.clear();
        while bytes.len() < most {
            let ahead = self.ahead()?;
            let ahead = &ahead[..ahead.len().min(most - bytes.len())];
            let found = find(ahead);
            let length = found.map_or(ahead.len(), |index| index + 1);
            bytes.extend_from_slice(&ahead[..length]);
            self.index += length;
            if found.is_some() || length == 0 {
                break;
            }
        }
        Ok(())
    }

    /// Reads at most `most` bytes of the token ahead, and stops right after them.
    #[inline]
    pub fn read_token(&mut self, token: &mut Vec<u8>, most: usize) -> io::Result<()> {
        self.read_through(token, most, |bytes| bytes.iter().position(|&byte| is_space(byte)))?;
        if token.pop_if(|byte| is_space(*byte)).is_some() {
            self.index -= 1;
        }
        Ok(())
    }

    /// At most `most` bytes of the line ahead, with its LF.
    pub fn read_line(&mut self, most: usize) -> io::Result<Vec<u8>> {
        let mut line = Vec::new();
        self.read_through(&mut line, most, |bytes| memchr(b'\n', bytes))?;
        Ok(line)
    }

    pub fn read(&mut self, most: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.read_through(&mut bytes, most, |_| None)?;
        Ok(bytes)
    }

    /// The number, from 1, of the line that holds `offset`.
    pub fn line_number(&mut self, offset: u64) -> io::Result<u64> {
        self.seek(0)?;
        let mut number = 1;
        loop {
            let left = offset - self.offset();
            let ahead = self.ahead()?;
            let length = left.min(ahead.len() as u64) as usize;
            if length == 0 {
                return Ok(number);
            }
            number += memchr_iter(b'\n', &ahead[..length]).count() as u64;
            self.index += length;
        }
    }
}
