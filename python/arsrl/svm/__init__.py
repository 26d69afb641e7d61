"""Support vector machines over trees and sparse vectors."""
