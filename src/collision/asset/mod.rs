//! Mesh assets as Second Life and OpenSimulator viewers upload them: a header that lists compressed blocks.

mod llsd;

use glam::Vec3;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};

use self::llsd::{Value, damaged};
use super::Shape;
use crate::error::check_count;
use crate::math::Pose;
use crate::{Error, Result};

/// Eight submeshes, each as full as 16-bit indices allow, come to less than half of this.
const MAX_BLOCK_BYTES: usize = 32 << 20;
/// Viewers upload at most 256.
const MAX_HULLS: usize = 1024;
/// Shapes are meant to fill a unit cube. Some old uploads overhang it, but not by this much.
const MAX_EXTENT: f32 = 1024.0;

/// The physics data of an uploaded mesh. Its shapes fit a unit cube around the origin: scale them to the prim.
#[derive(Debug)]
pub struct MeshAsset<'a> {
    header: Value<'a>,
    blocks: &'a [u8],
    reading: Reading,
}

#[derive(Debug, Default)]
struct Reading {
    visual: bool,
    mirrored: bool,
    inverted: bool,
}

impl<'a> MeshAsset<'a> {
    /// Reads the header. Blocks are unpacked when a shape is asked for.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let (header, blocks) = Value::read(bytes)?;
        Ok(Self { header, blocks, reading: Reading::default() })
    }

    /// Whether the medium level of detail, or else the high one, stands in for a physics mesh that is absent.
    pub fn or_visual(mut self, visual: bool) -> Self {
        self.reading.visual = visual;
        self
    }

    /// Whether the prim has the mirror flag. Viewers then draw its mesh with all three axes negated.
    pub fn mirrored(mut self, mirrored: bool) -> Self {
        self.reading.mirrored = mirrored;
        self
    }

    /// Whether the prim has the inside-out flag, which makes a shell of a closed mesh. Hulls stay solid.
    pub fn inverted(mut self, inverted: bool) -> Self {
        self.reading.inverted = inverted;
        self
    }

    /// The most exact shape, for a static body: the physics mesh, else the hull list, else the bounding hull.
    pub fn surface(&self) -> Result<Shape> {
        match self.triangles()? {
            Some((vertices, triangles)) => Shape::mesh(&vertices, &triangles),
            None => self.hull_list()?.map_or_else(|| self.convex(), Ok),
        }
    }

    /// A shape with volume, for a dynamic body: the hull list, else the physics mesh cut into hulls, which is
    /// slow, else the bounding hull.
    pub fn solid(&self) -> Result<Shape> {
        if let Some(hulls) = self.hull_list()? {
            return Ok(hulls);
        }
        match self.triangles()? {
            Some((vertices, triangles)) => Shape::mesh(&vertices, &triangles)?.decomposed(),
            None => self.convex(),
        }
    }

    /// The bounding hull, else the hull of the physics mesh.
    pub fn convex(&self) -> Result<Shape> {
        let bounding =
            self.with_block("physics_convex", |block| self.reading.points(block, "BoundingVerts", Some(block)))?;
        match bounding.filter(|points| !points.is_empty()) {
            Some(points) => Shape::convex_hull(&points),
            None => Shape::convex_hull(&self.triangles()?.ok_or(Error::invalid("the mesh has no physics shape"))?.0),
        }
    }

    fn triangles(&self) -> Result<Option<Triangles>> {
        let visual: &[_] = if self.reading.visual { &["medium_lod", "high_lod"] } else { &[] };
        let mut names = ["physics_shape", "physics_mesh"].iter().chain(visual);
        let Some(name) = names.find(|name| self.header.get(name).is_some()) else { return Ok(None) };
        Ok(self.with_block(name, |block| self.reading.join_submeshes(block))?.filter(|mesh| !mesh.1.is_empty()))
    }

    fn hull_list(&self) -> Result<Option<Shape>> {
        Ok(self.with_block("physics_convex", |block| self.reading.join_hulls(block))?.flatten())
    }

    /// Unpacks a block, if the asset has it.
    fn with_block<T>(&self, name: &str, read: impl FnOnce(&Value) -> Result<T>) -> Result<Option<T>> {
        let field = |key| self.header.get(name)?.get(key)?.number().filter(|&number| number >= 0.0);
        let (Some(offset), Some(size @ 1.0..)) = (field("offset"), field("size")) else { return Ok(None) };
        // The two bytes of zlib header and the checksum are skipped, as OpenSim's own meshers skip them.
        let packed = self.blocks.get(offset as usize..).and_then(|rest| rest.get(2..size as usize));
        let packed = packed.ok_or_else(|| damaged("a block lies outside it"))?;
        let bytes = decompress_to_vec_with_limit(packed, MAX_BLOCK_BYTES).map_err(|error| match error.status {
            TINFLStatus::HasMoreOutput => Error::LimitExceeded { what: "bytes in a mesh", limit: MAX_BLOCK_BYTES },
            _ => damaged("a block does not unpack"),
        })?;
        read(&Value::read(&bytes)?.0).map(Some)
    }
}

type Triangles = (Vec<Vec3>, Vec<[u32; 3]>);

impl Reading {
    fn join_submeshes(&self, block: &Value) -> Result<Triangles> {
        let (mut vertices, mut triangles) = Triangles::default();
        for submesh in block.items().iter().filter(|submesh| submesh.get("NoGeometry").is_none()) {
            let own = self.points(submesh, "Position", submesh.get("PositionDomain"))?;
            for corners in triples(submesh, "TriangleList") {
                if corners.iter().any(|&corner| usize::from(corner) >= own.len()) {
                    return Err(damaged("a triangle names a missing vertex"));
                }
                let [a, b, c] = corners.map(|corner| vertices.len() as u32 + u32::from(corner));
                // A mirror turns the faces inside out too.
                triangles.push(if self.mirrored == self.inverted { [a, b, c] } else { [a, c, b] });
            }
            vertices.extend(own);
        }
        Ok((vertices, triangles))
    }

    /// None if there is no list, or if it does not match its points, as in some old uploads.
    fn join_hulls(&self, block: &Value) -> Result<Option<Shape>> {
        let counts = block.get("HullList").and_then(Value::binary).unwrap_or_default();
        check_count("hulls in a mesh asset", counts.len(), MAX_HULLS)?;
        let counts = counts.iter().map(|&count| if count == 0 { 256 } else { usize::from(count) });
        let points = self.points(block, "Positions", Some(block))?;
        if counts.clone().sum::<usize>() != points.len() {
            return Ok(None);
        }
        let mut rest = &points[..];
        let hulls: Vec<_> = counts
            .filter_map(|count| rest.split_off(..count).filter(|corners| corners.len() >= 3))
            .map(|corners| Ok((Shape::convex_hull(corners)?, Pose::IDENTITY)))
            .collect::<Result<_>>()?;
        match &hulls[..] {
            [] => Ok(None),
            [(only, _)] => Ok(Some(only.clone())),
            _ => Shape::compound(&hulls).map(Some),
        }
    }

    /// Points stored as 16-bit fractions of the way from the domain's `Min` to its `Max`.
    fn points(&self, map: &Value, key: &str, domain: Option<&Value>) -> Result<Vec<Vec3>> {
        let corner = |name, default| match domain.and_then(|domain| domain.get(name)).map(Value::items) {
            Some([x, y, z]) => Vec3::from_array([x, y, z].map(|value| value.number().unwrap_or(f64::NAN) as f32)),
            _ => Vec3::splat(default),
        };
        let (min, max) = (corner("Min", -0.5), corner("Max", 0.5));
        if ![min, max].iter().all(|corner| corner.abs().cmple(Vec3::splat(MAX_EXTENT)).all()) {
            return Err(damaged("its bounds are not finite or are far too large"));
        }
        let (min, max) = if self.mirrored { (-min, -max) } else { (min, max) };
        Ok(triples(map, key)
            .map(|point| min + (max - min) * Vec3::from_array(point.map(f32::from)) / 65535.0)
            .collect())
    }
}

fn triples<'a>(map: &Value<'a>, key: &str) -> impl Iterator<Item = [u16; 3]> + 'a {
    let bytes = map.get(key).and_then(Value::binary).unwrap_or_default();
    bytes.chunks_exact(6).map(|six| [0, 2, 4].map(|at| u16::from_le_bytes([six[at], six[at + 1]])))
}
