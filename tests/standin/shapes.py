"""The JSON that each version answers with."""

from datetime import UTC

from .library import UPLOADED, instant


def iso(time):
    return time.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def user(who):
    return {
        "id": who.id,
        "name": who.name,
        "email": f"{who.id[:8]}@example.org",
        "avatarColor": "primary",
        "profileImagePath": "",
        "profileChangedAt": iso(UPLOADED),
    }


def me(who):
    unset = dict.fromkeys(("deletedAt", "license", "quotaSizeInBytes", "quotaUsageInBytes", "storageLabel"))
    dates = dict.fromkeys(("createdAt", "updatedAt"), iso(UPLOADED))
    return (
        user(who) | unset | dates | {"isAdmin": False, "oauthId": "", "shouldChangePassword": False, "status": "active"}
    )


def asset(own, major, with_exif=True):
    said = {
        "id": own.id,
        "ownerId": own.owner.id,
        "type": "VIDEO" if own.video else "IMAGE",
        "originalFileName": own.name,
        "originalPath": f"/data/{own.id}",
        "checksum": own.checksum,
        "thumbhash": own.preview and "AAAA",
        "libraryId": "0f0e0d0c-0b0a-4908-8706-050403020100" if own.read_only else None,
        "createdAt": iso(UPLOADED),
        "updatedAt": iso(own.updated),
        "fileCreatedAt": iso(instant(own.time)),
        "fileModifiedAt": iso(own.modified),
        "localDateTime": iso(own.time.replace(tzinfo=UTC)),  # a false Z
        "visibility": own.visibility,
        "isArchived": own.visibility == "archive",
        "isTrashed": own.trashed,
        "isFavorite": False,
        "isOffline": False,
        "hasMetadata": True,
    }
    if with_exif:
        hours = own.time.tzinfo and own.time.utcoffset().total_seconds() / 3600
        said["exifInfo"] = {
            "make": own.make,
            "model": own.model,
            "dateTimeOriginal": instant(own.edit or own.time).isoformat(),
            "timeZone": f"UTC{hours:+g}" if own.time.tzinfo else "UTC" if own.video else None,
            **dict.fromkeys(("latitude", "longitude", "fNumber", "exposureTime", "iso")),
        }
        if own.place:
            said["exifInfo"] |= dict(zip(("latitude", "longitude", "timeZone"), own.place, strict=True))
    if major == 2:
        return said | {"deviceAssetId": own.name, "deviceId": "WEB", "duration": f"0:00:{12.5 * own.video:06.3f}"}
    return said | {"duration": 12500 if own.video else None, "isEdited": False, "width": None, "height": None}


def album(library, own, major, with_assets=False):
    shown = library.shown(own)
    shares = [{"user": user(library.users[who]), "role": role} for who, role in own.roles.items()]
    said = {
        "id": own.id,
        "albumName": own.name,
        "description": own.description,
        "albumThumbnailAssetId": None,
        "assetCount": len(shown),
        "createdAt": iso(UPLOADED),
        "updatedAt": iso(own.updated),
        "hasSharedLink": False,
        "isActivityEnabled": True,
        "shared": bool(shares),
    }
    if shown:
        said["lastModifiedAssetTimestamp"] = iso(max(asset.updated for asset in shown))
    if major == 2:
        assets = [asset(each, major) for each in shown] if with_assets else []
        return said | {"owner": user(own.owner), "ownerId": own.owner.id, "albumUsers": shares, "assets": assets}
    return said | {"albumUsers": [{"user": user(own.owner), "role": "owner"}, *shares]}
