// Plain old JavaScript, so that a Tiled too old for main.mjs can still say so.
var tileloomSupported = typeof tiled.versionLessThan === "function" && !tiled.versionLessThan("1.11");

if (!tileloomSupported) {
    (function () {
        var message = "Tileloom needs Tiled 1.11 or newer, and this is " + tiled.version + "; see mapeditor.org.";
        tiled.error(message, function () {});
        tiled.registerAction("TileloomTooOld", function () {
            tiled.alert(message, "Tileloom");
        }).text = "Tileloom needs Tiled 1.11";
        if (tiled.menus.indexOf("Map") >= 0)
            tiled.extendMenu("Map", [{ separator: true }, { action: "TileloomTooOld" }]);
    })();
}
