//! Small ASCII FBX files, in centimetres with Y up.

use animtune::import::{model::Model, read_model};

/// FBX counts time in these.
const TICKS_PER_SECOND: u64 = 46_186_158_000;

/// The scene's root.
pub const ROOT: usize = 0;

#[derive(Default)]
pub struct Fbx {
    objects: Vec<String>,
    connections: Vec<String>,
    /// The one take's layer, once it has a curve.
    layer: Option<usize>,
}

/// A line of `Properties70` that holds three numbers.
pub fn vector(name: &str, [x, y, z]: [f64; 3]) -> String {
    format!("P: \"{name}\", \"Vector3D\", \"Vector\", \"A\",{x},{y},{z}\n")
}

impl Fbx {
    fn object(&mut self, kind: &str, name: &str, class: &str, body: &str) -> usize {
        let id = self.objects.len() + 100;
        self.objects.push(format!("{kind}: {id}, \"{kind}::{name}\", \"{class}\" {{\n{body}\n}}\n"));
        id
    }

    pub fn connect(&mut self, child: usize, parent: usize) {
        self.connections.push(format!("C: \"OO\",{child},{parent}\n"));
    }

    fn connect_to_property(&mut self, child: usize, parent: usize, property: &str) {
        self.connections.push(format!("C: \"OP\",{child},{parent}, \"{property}\"\n"));
    }

    pub fn node(&mut self, name: &str, parent: usize, properties: &str) -> usize {
        let node = self.object("Model", name, "Null", &format!("Properties70: {{\n{properties}}}"));
        self.connect(node, parent);
        node
    }

    /// A joint as Maya makes it, which is not scaled with its parent.
    pub fn joint(&mut self, name: &str, parent: usize, offset: [f64; 3]) -> usize {
        let properties = format!("P: \"InheritType\", \"enum\", \"\", \"\",2\n{}", vector("Lcl Translation", offset));
        self.node(name, parent, &properties)
    }

    /// Gives a node the triangle (0, 0, 0), (100, 0, 0), (0, 100, 0).
    pub fn triangle(&mut self, node: usize) -> usize {
        let body = "Vertices: *9 {\na: 0,0,0,100,0,0,0,100,0\n}\nPolygonVertexIndex: *3 {\na: 0,1,-3\n}\n\
            LayerElementMaterial: 0 {\nMappingInformationType: \"AllSame\"\nReferenceInformationType: \"IndexToDirect\"\n\
            Materials: *1 {\na: 0\n}\n}";
        let mesh = self.object("Geometry", "", "Mesh", body);
        self.connect(mesh, node);
        mesh
    }

    /// Binds a whole triangle to a joint that rests at the origin.
    pub fn skin(&mut self, mesh: usize, joint: usize) {
        let identity = "*16 {\na: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1\n}";
        let body = format!(
            "Indexes: *3 {{\na: 0,1,2\n}}\nWeights: *3 {{\na: 1,1,1\n}}\nTransform: {identity}\nTransformLink: {identity}"
        );
        let (skin, cluster) = (self.object("Deformer", "", "Skin", ""), self.object("Deformer", "", "Cluster", &body));
        self.connect(skin, mesh);
        self.connect(cluster, skin);
        self.connect(joint, cluster);
    }

    /// A Phong material, with a texture's file for each of some properties.
    pub fn material(&mut self, node: usize, properties: &str, textures: &[(&str, &str)]) -> usize {
        let material =
            self.object("Material", "", "", &format!("ShadingModel: \"phong\"\nProperties70: {{\n{properties}}}"));
        self.connect(material, node);
        for (property, file) in textures {
            let texture = self.object("Texture", "", "", &format!("RelativeFilename: \"{file}\""));
            self.connect_to_property(texture, material, property);
        }
        material
    }

    /// Takes a property of a node in a straight line from one value to another, in a second.
    pub fn animate(&mut self, node: usize, property: &str, from: [f64; 3], to: [f64; 3]) {
        let layer = self.layer.unwrap_or_else(|| {
            let stack = self.object("AnimationStack", "Take 001", "", "");
            let layer = self.object("AnimationLayer", "Base", "", "");
            self.connect(layer, stack);
            layer
        });
        self.layer = Some(layer);
        let curves = self.object("AnimationCurveNode", "", "", "");
        self.connect(curves, layer);
        self.connect_to_property(curves, node, property);
        for (axis, name) in ["d|X", "d|Y", "d|Z"].into_iter().enumerate() {
            let body = format!(
                "KeyTime: *2 {{\na: 0,{TICKS_PER_SECOND}\n}}\nKeyValueFloat: *2 {{\na: {},{}\n}}\nKeyAttrFlags: *1 {{\na: 4\n}}\n\
                 KeyAttrDataFloat: *4 {{\na: 0,0,0,0\n}}\nKeyAttrRefCount: *1 {{\na: 2\n}}",
                from[axis], to[axis]
            );
            let curve = self.object("AnimationCurve", "", "", &body);
            self.connect_to_property(curve, curves, name);
        }
    }

    pub fn text(&self) -> String {
        format!(
            "; FBX 7.5.0 project file\nFBXHeaderExtension: {{\nFBXVersion: 7500\n}}\n{SETTINGS}Objects: {{\n{}}}\nConnections: {{\n{}}}\n",
            self.objects.concat(),
            self.connections.concat()
        )
    }

    pub fn read(&self, folder: &super::Folder) -> Model {
        read_model(&folder.write("model.fbx", self.text())).unwrap()
    }
}

const SETTINGS: &str = r#"GlobalSettings: {
Properties70: {
P: "UpAxis", "int", "Integer", "",1
P: "UpAxisSign", "int", "Integer", "",1
P: "FrontAxis", "int", "Integer", "",2
P: "FrontAxisSign", "int", "Integer", "",1
P: "CoordAxis", "int", "Integer", "",0
P: "CoordAxisSign", "int", "Integer", "",1
P: "UnitScaleFactor", "double", "Number", "",1
}
}
"#;
