//! Creates vehicles and armies. An army can use the vehicles of only one file, so a new vehicle joins an existing list
//! where it can.

use super::{add_unit, named_record, record_at};
use crate::{
    data::dirtside::{DIRTSIDE, Vehicle},
    tools::{
        edit::{Edit, Home},
        home::free_path,
        prelude::*,
    },
};

/// A legal hull with nothing in it.
const BARE_HULL: [&str; 5] = [
    "<size>3</size>",
    "<stealth>0</stealth>",
    "<armour front=\"2\" />",
    "<mobility type=\"slowTracked\" />",
    "<power type=\"cfe\" />",
];

pub(crate) struct NewVehicle<'a> {
    pub catalogue: &'a Catalogue,
    pub name: &'a str,
    /// The vehicle to copy. With none, the new one starts as a bare hull.
    pub original: Option<&'a Vehicle>,
}

impl NewVehicle<'_> {
    /// Why the name cannot be used, if it cannot. Letter case is ignored, as it is when an army names a vehicle.
    pub fn objection(&self) -> Option<String> {
        let name = self.name.trim();
        let mut taken = self.catalogue.vehicles.keys().chain(self.catalogue.definitions.ships.keys());
        match taken.find(|other| other.eq_ignore_ascii_case(name)) {
            Some(other) => Some(format!("{} is taken", quoted(other))),
            None => (name.is_empty() || name.contains(char::is_control)).then(|| "it needs a name".to_owned()),
        }
    }

    /// The edit that adds the vehicle to the end of the list in `file`.
    pub fn joining(&self, file: &DataFile) -> io::Result<Edit> {
        let cannot = || io::Error::other(format!("{} cannot hold it", file.source.origin.display));
        let (list, document) = list_in(self.catalogue, file).zip(file.document.as_ref()).ok_or_else(cannot)?;
        let edit = self.added_to(&list);
        self.text_after(&edit, document).ok_or_else(cannot)?;
        Ok(edit)
    }

    /// The change that writes a new list in `plugin` with only this vehicle, and the path of that list.
    pub fn starting_list(&self, plugin: &Path) -> io::Result<(Change, PathBuf)> {
        let namespace = DIRTSIDE.trim_end_matches("/dirtside");
        let (blank, placeholder) = blank(&format!("vehicles xmlns=\"{namespace}\""))?;
        let edit = Edit::All(vec![self.added_to(&Route::default()), placeholder]);
        let text =
            self.text_after(&edit, &blank).ok_or(io::Error::other("it can be copied only within its own file"))?;
        let path = free_path(self.catalogue, "vehicles", self.name, "xml", &plugin.join("vehicles"));
        let mut change = Change::new(format!("Make the {}", self.name.trim()));
        change.create(plugin, &path, text.into_bytes());
        let home = Home { folder: plugin.to_owned(), path: path.clone(), foreign: None, priority: None };
        home.prepare(&mut change, &self.catalogue.layers, self.catalogue.era())?;
        Ok((change, plugin.join(path)))
    }

    fn added_to(&self, list: &Route) -> Edit {
        let (new, catalogue) = (list.to("vehicle"), self.catalogue);
        let record = self.original.and_then(|it| named_record(catalogue, it).or_else(|| record_at(catalogue, &it.at)));
        let copy =
            record.map(|record| (record.own.element.is("vehicle"), record.own.document.written(record.own.element)));
        let empty = Edit::Add(list.clone(), "<vehicle />".to_owned());
        let mut edits = match copy {
            Some((true, vehicle)) => vec![Edit::Add(list.clone(), vehicle.to_owned())],
            Some((false, statistics)) => vec![empty, Edit::Add(new.clone(), statistics.to_owned())],
            None => {
                let statistics = Edit::Add(new.clone(), format!("<statistics xmlns=\"{DIRTSIDE}\" />"));
                let parts = BARE_HULL.map(|xml| Edit::Add(new.to("statistics"), xml.to_owned()));
                [empty, statistics].into_iter().chain(parts).collect()
            }
        };
        edits.push(Edit::Set(new.to("@name"), self.name.to_owned()));
        Edit::All(edits)
    }

    /// The text of `document` after `edit`, if the vehicle can be read from it. A copy may use a namespace prefix that
    /// only its original file declares.
    fn text_after(&self, edit: &Edit, document: &Arc<Document>) -> Option<String> {
        let file = DataFile::from_xml(&edit.apply(document)?).ok()?;
        let is_there = file.dirtside.vehicles.iter().any(|vehicle| *vehicle.name == self.name.trim());
        (is_there && file.breaches().len() <= document.breaches.len()).then(|| file.source.text.clone())
    }
}

/// Whether `file` has a list of vehicles, rather than being one vehicle.
pub(crate) fn takes_more_vehicles(catalogue: &Catalogue, file: &DataFile) -> bool {
    list_in(catalogue, file).is_some()
}

/// The element that holds the last `<vehicle>` of `file`.
fn list_in(catalogue: &Catalogue, file: &DataFile) -> Option<Route> {
    let route = named_record(catalogue, file.dirtside.vehicles.last()?)?.route;
    Some(route.up_to(route.steps.len().checked_sub(1)?))
}

/// The change that writes an army with one `vehicle`, and the army's path. It goes in the folder where the vehicle's
/// file is saved.
pub(crate) fn new_army(
    catalogue: &Catalogue,
    name: &str,
    vehicle: &Vehicle,
    plugin: &Path,
) -> io::Result<(Change, PathBuf)> {
    let origin = vehicle.at.origin();
    let home = Home::of(&catalogue.layers, origin, plugin);
    let href = Edit::Set(Route::of("@href"), layers::file_name(&home.path).to_owned());
    let free = free_path(catalogue, layers::parent(&origin.path), name, "xml", &home.file().with_file_name(""));
    let path = layers::join(layers::parent(&home.path), layers::file_name(&free)).unwrap_or(free);
    let (blank, placeholder) = blank(&format!("import-army-list xmlns=\"{DIRTSIDE}\""))?;
    let title = Edit::Set(Route::of("@name"), name.trim().to_owned());
    let army = Edit::All(vec![title, href, add_unit(&blank.root, &vehicle.name), placeholder]).apply(&blank);
    let mut change = Change::new(format!("Make the army {}", name.trim()));
    let army = army.ok_or_else(|| io::Error::other("its names cannot be written"))?;
    change.create(&home.folder, &path, army.source.encode());
    if home.foreign.is_some() {
        home.prepare(&mut change, &catalogue.layers, catalogue.era())?;
    }
    Ok((change, home.folder.join(path)))
}

/// A new document whose root has this opening `tag`. It holds a placeholder from which edits copy their indentation,
/// and the edit that is returned removes it.
fn blank(tag: &str) -> io::Result<(Arc<Document>, Edit)> {
    let name = tag.split(' ').next().unwrap_or_default();
    let text = format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<{tag}>\n <placeholder />\n</{name}>\n");
    let document = Document::parse(Source::new(Origin::default(), text)).map_err(io::Error::other)?;
    Ok((Arc::new(document), Edit::Remove(Route::of("placeholder"))))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::{
        model::costing::{Appraisal, CostedArmy},
        testing,
    };

    fn points(catalogue: &Catalogue, name: &str) -> f64 {
        let appraisal = Appraisal::of(&catalogue.vehicles[name], &catalogue.choices.table);
        assert!(appraisal.findings.is_empty(), "{:?}", appraisal.findings);
        appraisal.points()
    }

    #[test]
    fn a_new_list_and_its_army_check_clean_and_replace_nothing() {
        let (folder, fleet) = (tempfile::tempdir().unwrap(), testing::fleet());
        let open = || Catalogue::open(&[folder.path().to_owned()]).unwrap();
        for (name, original) in [("R & D", None), ("R, D", Some(&*fleet.vehicles["Badger"]))] {
            testing::write(&NewVehicle { catalogue: &fleet, name, original }.starting_list(folder.path()).unwrap().0);
        }
        let plugin = open();
        // The hull is 15 × 1.4, and its drive 40% of that.
        assert_eq!((points(&plugin, "R & D"), points(&plugin, "R, D")), (21.0 + 8.0, points(&fleet, "Badger")));

        let (change, army) = new_army(&plugin, "R D", &plugin.vehicles["R & D"], folder.path()).unwrap();
        testing::write(&change);
        assert_eq!(
            fs::read_to_string(army).unwrap().split_once("dirtside\"").unwrap().1,
            ">\n <unit name=\"Unit 1\">\n  <element number=\"1\">R &amp; D</element>\n </unit>\n</import-army-list>\n"
        );
        let plugin = open();
        let [(file, army)] = plugin.armies_drawing_on("vehicles/r_d.xml")[..] else { panic!("one army is expected") };
        assert_eq!((army.name.as_deref(), CostedArmy::of(&plugin, army, file).points()), (Some("R D"), 29.0));
        assert_eq!(plugin.check().len(), 0);
    }

    #[test]
    fn a_copy_joins_its_list_inside_an_article_and_leaves_the_rest_as_it_was() {
        let vehicle = "<y:vehicle name='A'><!--c--><d:statistics><d:size>1</d:size></d:statistics></y:vehicle>";
        let article =
            format!("<y:article xmlns:y='y' xmlns:d='{DIRTSIDE}'><y:body>{vehicle}<y:p/></y:body></y:article>");
        let (folder, catalogue) = testing::plugin(&[("vehicles/a.xml", &article)]);
        let new = NewVehicle { catalogue: &catalogue, name: "B", original: Some(&catalogue.vehicles["A"]) };
        let file = catalogue.file("vehicles/a.xml").unwrap();
        let edited = new.joining(file).unwrap().apply(file.document.as_ref().unwrap()).unwrap();
        assert_eq!(edited.source.text, article.replace("<y:p/>", &(vehicle.replace("'A'", "'B'") + "<y:p/>")));
        assert!(new.starting_list(folder.path()).is_err());
        assert!(NewVehicle { name: " a ", ..new }.objection().is_some());
    }
}
