//! Reading a log of passes on a thread of its own, so that it can be looked at while it is still being written.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::llvm::Llvm;
use super::load::{LoadError, LoadProblem, Loaded, Stamp, load, load_rest};
use super::paths::{display_name, is_standard_stream};
use crate::passes::{Log, Reader};

/// How many bytes are read at a time. They stay in the processor's cache while they are cut and compared.
const CHUNK: usize = 256 << 10;

/// A file is no log unless it has a banner within this many bytes. Warnings may come before the first.
const LONGEST_PREAMBLE: usize = 1 << 20;

/// What a file holds.
#[allow(missing_docs)]
pub enum Opened {
    Module(Loaded),
    Log(Arc<LogFile>),
}

/// A log that is being read, or has been. Dropping it stops that.
pub struct LogFile {
    /// The version of the file that was opened. A pipe has none.
    pub stamp: Option<Stamp>,
    reading: Mutex<Reading>,
    has_ended: Condvar,
}

/// How far a log has been read.
pub struct Reading {
    reader: Reader,
    /// How many bytes have been read.
    pub bytes: u64,
    /// How many the file has, unless it is a pipe.
    pub length: Option<u64>,
    /// Whether no more will be read.
    pub is_finished: bool,
    /// What has ended the reading early. All before it is in the log.
    pub problem: Option<LoadProblem>,
}

/// The bytes of a file, as UTF-8 if a byte-order mark says that they are UTF-16.
struct Source {
    bytes: Box<dyn Read + Send>,
    chunk: Vec<u8>,
    stamp: Option<Stamp>,
}

/// Opens a module or a log, whichever is at `path`. Dumps that show each function once, and nothing else, are a module.
pub fn open(path: &Path, llvm: &Llvm) -> Result<Opened, LoadError> {
    let named = |problem| LoadError { name: display_name(path), problem };
    let (mut source, mut reading) = begin(path, Reader::default()).map_err(named)?;
    // A pipe cannot be read again.
    let mut piped = source.stamp.is_none().then(Vec::new);
    while !reading.log().is_more_than_a_module() {
        let is_log = reading.log().has_dumps();
        if reading.is_finished || !is_log && reading.bytes > LONGEST_PREAMBLE as u64 {
            let loaded = match piped {
                Some(start) => load_rest(start, &mut source.bytes, llvm).map_err(named),
                None => load(path, llvm),
            };
            match loaded {
                Err(LoadError { problem: LoadProblem::Foreign(_), .. }) if is_log => break,
                loaded => return loaded.map(Opened::Module),
            }
        }
        let chunk = source.next().map_err(|error| named(error.into()))?;
        piped.iter_mut().for_each(|piped| piped.extend(chunk));
        reading.take(Ok(chunk));
    }
    Ok(Opened::Log(LogFile::read_on(source, reading)))
}

fn begin(path: &Path, reader: Reader) -> Result<(Source, Reading), LoadProblem> {
    let (raw, metadata): (Box<dyn Read + Send>, _) = if is_standard_stream(path) {
        (Box::new(io::stdin()), None)
    } else if path.is_dir() {
        return Err(LoadProblem::Folder);
    } else {
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        (Box::new(file), Some(metadata).filter(|it| it.is_file()))
    };
    let bytes = Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).build(raw));
    let source = Source { bytes, chunk: vec![0; CHUNK], stamp: metadata.as_ref().and_then(Stamp::of) };
    Ok((source, Reading { reader, bytes: 0, length: metadata.map(|it| it.len()), is_finished: false, problem: None }))
}

impl Source {
    /// What has arrived, which is nothing only at the end.
    fn next(&mut self) -> io::Result<&[u8]> {
        loop {
            match self.bytes.read(&mut self.chunk) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                length => return Ok(&self.chunk[..length?]),
            }
        }
    }
}

impl Reading {
    /// All that has been read.
    pub fn log(&self) -> &Log {
        self.reader.log()
    }

    fn take(&mut self, chunk: io::Result<&[u8]>) {
        let is_end = matches!(chunk, Ok([]));
        self.bytes += chunk.as_ref().map_or(0, |chunk| chunk.len() as u64);
        self.problem = match chunk {
            Ok([]) => self.reader.finish().err().map(LoadProblem::Log),
            Ok(chunk) => self.reader.feed(chunk).err().map(LoadProblem::Log),
            Err(error) => Some(error.into()),
        };
        self.is_finished = is_end || self.problem.is_some();
    }
}

impl LogFile {
    /// Starts to read the log at `path`, or on standard input if that is `-`.
    pub fn open(path: &Path, reader: Reader) -> Result<Arc<Self>, LoadError> {
        let (source, reading) =
            begin(path, reader).map_err(|problem| LoadError { name: display_name(path), problem })?;
        Ok(Self::read_on(source, reading))
    }

    fn read_on(mut source: Source, reading: Reading) -> Arc<Self> {
        let mut is_finished = reading.is_finished;
        let file = Arc::new(Self { stamp: source.stamp, reading: Mutex::new(reading), has_ended: Condvar::new() });
        let wanted = Arc::downgrade(&file);
        std::thread::spawn(move || {
            while !is_finished {
                let (chunk, Some(file)) = (source.next(), wanted.upgrade()) else { return };
                let mut reading = file.reading();
                reading.take(chunk);
                is_finished = reading.is_finished;
                drop(reading);
                if is_finished {
                    file.has_ended.notify_all();
                }
            }
        });
        file
    }

    /// What has been read so far. The reading pauses while this is held.
    pub fn reading(&self) -> MutexGuard<'_, Reading> {
        self.reading.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether no more will be read.
    pub fn is_finished(&self) -> bool {
        self.reading().is_finished
    }

    /// Fails if the reading has ended without any dump.
    pub fn require_dumps(&self, path: &Path) -> Result<(), LoadError> {
        let mut reading = self.reading();
        let problem = if reading.log().has_dumps() { None } else { reading.problem.take() };
        problem.map_or(Ok(()), |problem| Err(LoadError { name: display_name(path), problem }))
    }

    /// What has been read at the end of the log, or after `limit`.
    pub fn wait(&self, limit: Duration) -> MutexGuard<'_, Reading> {
        let waited = self.has_ended.wait_timeout_while(self.reading(), limit, |reading| !reading.is_finished);
        waited.unwrap_or_else(PoisonError::into_inner).0
    }
}

impl std::fmt::Display for Reading {
    /// "reading, 35%".
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.length {
            Some(length) => write!(out, "reading, {}%", (100 * self.bytes / length.max(1)).min(99)),
            None => write!(out, "reading, {:.1} MB so far", self.bytes as f64 / 1e6),
        }
    }
}
