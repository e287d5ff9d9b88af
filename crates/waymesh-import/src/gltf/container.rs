//! GLB: a glTF document and one buffer in a single file.

const JSON: &[u8] = b"JSON";
const BINARY: &[u8] = b"BIN\0";

/// A file's document, and the buffer that it may carry.
pub(super) struct Container<'a> {
    pub json: &'a [u8],
    pub binary: Option<&'a [u8]>,
    pub is_glb: bool,
}

impl<'a> Container<'a> {
    pub fn open(file: &'a [u8]) -> Result<Self, String> {
        if !file.starts_with(b"glTF") {
            return Ok(Self { json: file, binary: None, is_glb: false });
        }
        let cut_short = || format!("the file is cut short at {} bytes; export or copy it again", file.len());
        let number = |at: usize| Some(u32::from_le_bytes(*file.get(at..)?.first_chunk()?) as usize);
        let (version, length) = number(4).zip(number(8)).ok_or_else(cut_short)?;
        if version != 2 {
            return Err(format!("this is GLB {version}; export the level as glTF 2.0"));
        }
        let (mut chunks, mut at) = (Vec::new(), 12);
        while at < length {
            let size = number(at).ok_or_else(cut_short)?;
            let chunk = file.get(at + 4..).and_then(|rest| rest.get(..size.checked_add(4)?));
            chunks.push(chunk.ok_or_else(cut_short)?.split_at(4));
            at += 8 + size;
        }
        let chunk = |wanted: &[u8]| chunks.iter().find(|(kind, _)| *kind == wanted).map(|&(_, data)| data);
        let json = chunk(JSON).ok_or("the file has no JSON chunk; export it again")?;
        Ok(Self { json, binary: chunk(BINARY), is_glb: true })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        if !self.is_glb {
            return self.json.into();
        }
        let mut chunks = Vec::new();
        for (kind, data, padding) in [(JSON, Some(self.json), b' '), (BINARY, self.binary, 0)] {
            if let Some(data) = data {
                chunks.extend((data.len().next_multiple_of(4) as u32).to_le_bytes());
                chunks.extend(kind.iter().chain(data));
                chunks.resize(chunks.len().next_multiple_of(4), padding);
            }
        }
        [b"glTF", &2_u32.to_le_bytes(), &(12 + chunks.len() as u32).to_le_bytes(), &chunks[..]].concat()
    }
}
