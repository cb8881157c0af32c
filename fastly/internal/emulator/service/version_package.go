package service

import (
	"archive/tar"
	"bufio"
	"compress/gzip"
	"crypto/sha512"
	"encoding/hex"
	"errors"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/emulator/rest"
)

const packagePath = VersionPath + "/package"

// wasmPackage is an uploaded Compute package. Only its metadata is kept, not its bytes.
type wasmPackage struct {
	id       string
	metadata packageMetadata
	rest.Timestamps
}

func packageRoutes(r *router) {
	r.addRateLimited(http.MethodGet, packagePath, getPackage)
	r.all.Add(http.MethodPut, &rest.Route{Pattern: packagePath, RateLimited: true, Receive: func(body io.Reader, boundary string) (rest.Handler, error) {
		uploaded, err := readUpload(body, boundary)
		return r.adapt(requireUnlocked(func(c *call) (any, error) { return putPackage(c, uploaded) })), err
	}})
}

func getPackage(c *call) (any, error) {
	p := c.version.wasmPackage
	if p == nil {
		return nil, c.version.missingRecord("Package", map[string]string{})
	}
	return c.version.addServiceAndVersion(p.AddTimestampsAndDeletedAt(rest.JSON{"id": p.id, "metadata": p.metadata})), nil
}

func putPackage(c *call, uploaded *packageMetadata) (any, error) {
	if !c.service.isCompute() {
		return nil, rest.BadRequest("Only a Compute service can have a package")
	}
	c.version.wasmPackage = &wasmPackage{id: rest.NewID(), metadata: *uploaded, Timestamps: rest.TimestampsAt(c.Now)}
	return getPackage(c)
}

// maxPackageBytes limits the size of a Compute package, both compressed and unpacked.
const maxPackageBytes = 100_000_000

var (
	errNoPackage       = rest.BadRequest("Failed to extract metadata from package")
	errPackageTooLarge = rest.BadRequest("Package is larger than %d bytes", maxPackageBytes)
)

type packageMetadata struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Authors     []string `json:"authors"`
	Language    string   `json:"language"`
	ClonedFrom  string   `json:"cloned_from,omitempty"`
	Size        int64    `json:"size"`
	Hashsum     string   `json:"hashsum"`
	FilesHash   string   `json:"files_hash"`
}

// readUpload reads the part named "package" of a multipart body.
func readUpload(body io.Reader, boundary string) (*packageMetadata, error) {
	parts := multipart.NewReader(body, boundary)
	for {
		part, err := parts.NextPart()
		if err != nil {
			return nil, errNoPackage
		}
		if part.FormName() == "package" {
			return readPackage(part)
		}
	}
}

func readPackage(upload io.Reader) (*packageMetadata, error) {
	// The files are hashed in the order of their names, which can differ from their order in the archive.
	// They are therefore kept in a temporary file until all of them have been read.
	spool, err := os.CreateTemp("", "fastly-emulator-package-")
	if err != nil {
		return nil, err
	}
	defer func() { _, _ = spool.Close(), os.Remove(spool.Name()) }()

	hashsum := sha512.New()
	limited := &io.LimitedReader{R: upload, N: maxPackageBytes + 1}
	packed := io.TeeReader(limited, hashsum)
	files, err := unpack(packed, spool)
	if err == nil {
		_, err = io.Copy(io.Discard, packed)
	}
	if limited.N == 0 || errors.Is(err, errPackageTooLarge) {
		return nil, errPackageTooLarge
	}
	if err != nil {
		return nil, errNoPackage
	}
	metadata, err := metadataOf(files)
	if err != nil {
		return nil, err
	}
	metadata.Size, metadata.Hashsum = maxPackageBytes+1-limited.N, hex.EncodeToString(hashsum.Sum(nil))
	return metadata, nil
}

// unpack copies the regular files of a tar.gz into spool, and returns a reader for each by name. If two
// files have the same name, the later one is kept.
func unpack(packed io.Reader, spool *os.File) (map[string]*io.SectionReader, error) {
	unzipped, err := gzip.NewReader(packed)
	if err != nil {
		return nil, err
	}
	archive, files := tar.NewReader(unzipped), map[string]*io.SectionReader{}
	for offset := int64(0); ; {
		header, err := archive.Next()
		switch {
		case errors.Is(err, io.EOF):
			return files, nil
		case err != nil:
			return nil, err
		case header.Typeflag != tar.TypeReg:
			continue
		case header.Size > maxPackageBytes-offset:
			return nil, errPackageTooLarge
		}
		if _, err := io.CopyN(spool, archive, header.Size); err != nil {
			return nil, err
		}
		files[header.Name] = io.NewSectionReader(spool, offset, header.Size)
		offset += header.Size
	}
}

// metadataOf reads a package's manifest and hashes its files. It refuses a package that lacks fastly.toml or
// main.wasm.
func metadataOf(files map[string]*io.SectionReader) (*packageMetadata, error) {
	var metadata *packageMetadata
	hasProgram, filesHash := false, sha512.New()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file := files[name]
		if _, err := io.Copy(filesHash, file); err != nil {
			return nil, err
		}
		switch path.Base(name) {
		case "fastly.toml":
			metadata = readManifest(io.NewSectionReader(file, 0, file.Size()))
		case "main.wasm":
			hasProgram = true
		}
	}
	if metadata == nil || !hasProgram {
		return nil, errNoPackage
	}
	metadata.FilesHash = hex.EncodeToString(filesHash.Sum(nil))
	return metadata, nil
}

var quotedString = regexp.MustCompile(`"([^"]*)"`)

// readManifest reads the values above the first table of a fastly.toml. It is not a full TOML parser: it
// understands only double-quoted values that are on the same line as their key.
func readManifest(manifest io.Reader) *packageMetadata {
	values := map[string][]string{"authors": {}}
	for lines := bufio.NewScanner(manifest); lines.Scan() && !strings.HasPrefix(lines.Text(), "["); {
		key, value, _ := strings.Cut(lines.Text(), "=")
		key = strings.TrimSpace(key)
		for _, match := range quotedString.FindAllStringSubmatch(value, -1) {
			values[key] = append(values[key], match[1])
		}
	}
	single := func(key string) string { return strings.Join(values[key], "") }
	return &packageMetadata{
		Name: single("name"), Description: single("description"), Authors: values["authors"],
		Language: single("language"), ClonedFrom: single("cloned_from"),
	}
}
